artifact: delivery
targets: [{id: spec, path: SPEC.md}]
complete: true
services:
  nodes: [{id: app, argv: [python3, server.py], portEnv: PORT, dataEnv: DATA}]
  allowRestart: true
obligations:
  - id: edits
    quote: "PUT /marks/WORD adds a bookmark, DELETE /marks/WORD removes it, and GET /marks answers with a JSON array of them."
  - id: same
    quote: "After a restart of the service, the bookmarks are the same as before it."
