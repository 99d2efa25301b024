artifact: delivery
targets: [{id: spec, path: SPEC.md}]
complete: true
services:
  nodes: [{id: app, argv: [python3, server.py], portEnv: PORT}]
obligations:
  - id: known
    quote: "GET /stock/bolt answers 200 with a JSON object whose count is 12."
  - id: unknown
    quote: "GET /stock/ITEM for any other item answers with the status 404."
