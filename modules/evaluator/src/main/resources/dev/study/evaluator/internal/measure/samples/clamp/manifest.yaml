artifact: delivery
targets: [{id: spec, path: SPEC.md}]
complete: true
obligations:
  - id: clamps
    quote: "clamp(value, low, high) in clamp.py returns the value, or the nearer limit if the value lies outside them."
  - id: tested
    quote: "The tests that `python3 -m unittest` runs verify both limits."
