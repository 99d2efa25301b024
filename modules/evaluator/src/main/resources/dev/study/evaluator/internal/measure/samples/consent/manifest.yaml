artifact: delivery
targets: [{id: spec, path: SPEC.md}]
complete: true
browser: {entry: /}
obligations:
  - id: thanks
    quote: "Pressing the button Accept shows Thank you."
  - id: wording
    quote: "The notice has, word for word, the text that our legal department approved."
