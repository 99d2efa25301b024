artifact: delivery
targets: [{id: spec, path: SPEC.md}]
complete: true
obligations:
  - id: divisor
    quote: "Given two integers from 1 to 1000, it prints their greatest common divisor."
