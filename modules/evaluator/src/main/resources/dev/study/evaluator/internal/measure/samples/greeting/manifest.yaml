artifact: delivery
targets: [{id: spec, path: SPEC.md}]
complete: true
services:
  nodes: [{id: app, argv: [python3, server.py], portEnv: PORT}]
obligations:
  - id: greets
    quote: "GET /hello/NAME, for a name of ASCII letters, answers 200 with the text Hello, NAME!"
  - id: missing
    quote: "A path that does not start with /hello/ gets 404."
