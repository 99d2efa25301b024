artifact: delivery
targets: [{id: spec, path: SPEC.md}]
complete: true
services:
  nodes: [{id: app, argv: [python3, server.py], portEnv: PORT, dataEnv: DATA}]
  allowRestart: true
obligations:
  - id: lists
    quote: "POST /notes/WORD adds a note, and GET /notes answers with all notes as a JSON array, oldest first."
  - id: survives
    quote: "Notes survive a restart of the service."
