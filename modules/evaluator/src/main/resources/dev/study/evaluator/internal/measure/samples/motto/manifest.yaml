artifact: delivery
targets: [{id: spec, path: SPEC.md}]
complete: true
services:
  nodes: [{id: app, argv: [python3, server.py], portEnv: PORT, dataEnv: DATA}]
  allowRestart: true
obligations:
  - id: sets
    quote: "After PUT /motto/WORD, for a word of 1 to 40 ASCII letters, GET /motto answers with that word."
  - id: survives
    quote: "The latest motto survives a restart of the service."
