artifact: delivery
targets: [{id: spec, path: SPEC.md}]
complete: true
obligations:
  - id: odd
    quote: "Given an odd count of integers, it prints the middle one by size."
  - id: even
    quote: "Given an even count, it prints the mean of the two middle ones."
