artifact: delivery
targets: [{id: spec, path: SPEC.md}]
complete: true
obligations:
  - id: examples
    quote: "It prints IV for 4, XIV for 14 and MCMXCIV for 1994."
  - id: range
    quote: "It prints the Roman numeral of every number from 1 to 3999."
