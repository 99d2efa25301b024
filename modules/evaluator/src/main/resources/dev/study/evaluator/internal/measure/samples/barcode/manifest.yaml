artifact: delivery
targets: [{id: spec, path: SPEC.md}]
complete: true
obligations:
  - id: appends
    quote: "Given a code of six digits, it prints the code followed by one more digit."
  - id: scheme
    quote: "That digit follows the private scheme in the manual of our warehouse's scanners."
