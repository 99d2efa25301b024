artifact: delivery
targets: [{id: spec, path: SPEC.md}]
complete: true
obligations:
  - id: version
    quote: "The file VERSION holds 1.2.0 and nothing else."
  - id: entry
    quote: "CHANGELOG.md has an entry for 1.2.0 that names at least one change."
