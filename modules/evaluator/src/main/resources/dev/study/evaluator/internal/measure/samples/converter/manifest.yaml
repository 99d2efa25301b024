artifact: delivery
targets: [{id: spec, path: SPEC.md}]
complete: true
browser: {entry: /}
obligations:
  - id: form
    quote: "The page has a field labelled Celsius and a button named Convert."
  - id: converts
    quote: "Pressing Convert shows the temperature in degrees Fahrenheit."
