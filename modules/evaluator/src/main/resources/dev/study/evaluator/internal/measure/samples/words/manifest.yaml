artifact: delivery
targets: [{id: spec, path: SPEC.md}]
complete: true
obligations:
  - id: counts
    quote: "It prints how many words, separated by white space, are on its standard input."
  - id: empty
    quote: "With empty input it prints 0 and exits with 0."
