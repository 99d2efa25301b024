artifact: delivery
targets: [{id: spec, path: SPEC.md}]
complete: true
obligations:
  - id: unique
    quote: "It prints each number once, however often it was given."
  - id: ordered
    quote: "It prints the numbers from the smallest to the largest."
