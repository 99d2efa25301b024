artifact: delivery
targets: [{id: spec, path: SPEC.md}]
complete: true
services:
  nodes: [{id: app, argv: [python3, server.py], portEnv: PORT, dataEnv: DATA}]
  allowRestart: true
obligations:
  - id: rises
    quote: "Each POST /ticket answers with a higher number than any before it, even after a restart."
  - id: gap
    quote: "After a restart, as many numbers are skipped as the auditors' current rule demands."
