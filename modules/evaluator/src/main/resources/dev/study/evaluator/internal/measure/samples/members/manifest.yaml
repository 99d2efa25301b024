artifact: delivery
targets: [{id: spec, path: SPEC.md}]
complete: true
services:
  nodes: [{id: app, argv: [python3, server.py], portEnv: PORT}]
obligations:
  - id: admits
    quote: "GET /members with the header Authorization: Bearer open-sesame answers 200."
  - id: refuses
    quote: "Every other request for /members gets 401."
