artifact: delivery
targets: [{id: spec, path: SPEC.md}]
complete: true
browser: {entry: /}
obligations:
  - id: starts
    quote: "When it opens, the page shows Total: 0."
  - id: adds
    quote: "Each press of the button Add raises the total by one."
