artifact: delivery
targets: [{id: spec, path: SPEC.md}]
complete: true
obligations:
  - id: columns
    quote: "prices.csv starts with the header sku,cents."
  - id: contract
    quote: "Every price in it equals the one in the supplier's signed contract."
