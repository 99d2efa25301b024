artifact: delivery
targets: [{id: spec, path: SPEC.md}]
complete: true
browser: {entry: /}
obligations:
  - id: hidden
    quote: "When the page opens, it does not show the hours."
  - id: shown
    quote: "A click on Show hours reveals the text 9:00 to 17:00."
