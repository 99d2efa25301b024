artifact: delivery
targets: [{id: spec, path: SPEC.md}]
complete: true
services:
  nodes: [{id: app, argv: [python3, server.py], portEnv: PORT}]
obligations:
  - id: whole
    quote: "GET /fee/KG, for a whole weight from 1 to 30, answers 200 with a whole number of cents."
  - id: tariff
    quote: "Each fee is the one in the tariff that the carrier agreed with our purchasing office."
