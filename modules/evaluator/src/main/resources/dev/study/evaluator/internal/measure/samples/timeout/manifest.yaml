artifact: delivery
targets: [{id: spec, path: SPEC.md}]
complete: true
obligations:
  - id: default
    quote: "The documentation states the default request timeout."
  - id: change
    quote: "The documentation says how to change it."
