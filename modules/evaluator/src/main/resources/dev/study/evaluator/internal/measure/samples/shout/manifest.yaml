artifact: delivery
targets: [{id: spec, path: SPEC.md}]
complete: true
obligations:
  - id: upper
    quote: "It copies standard input to standard output, with the letters a to z in upper case."
