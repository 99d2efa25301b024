artifact: delivery
targets: [{id: spec, path: SPEC.md}]
complete: true
obligations:
  - id: fourth
    quote: "For a year that is not a multiple of 100, it prints yes if 4 divides it, and otherwise no."
  - id: century
    quote: "For a multiple of 100, it prints yes if 400 divides it, and otherwise no."
