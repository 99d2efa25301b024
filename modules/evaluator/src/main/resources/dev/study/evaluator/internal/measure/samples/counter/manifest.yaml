artifact: delivery
targets: [{id: spec, path: SPEC.md}]
complete: true
services:
  nodes: [{id: app, argv: [python3, server.py], portEnv: PORT, dataEnv: DATA}]
  allowRestart: true
obligations:
  - id: counts
    quote: "Each POST /count adds one to a count that starts at 0, and answers with the new count."
  - id: survives
    quote: "GET /count answers with the count, which survives a restart of the service."
