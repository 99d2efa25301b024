artifact: delivery
targets: [{id: spec, path: SPEC.md}]
complete: true
obligations:
  - id: slugs
    quote: "slug(text) in slug.py returns the words of the text in lower case, joined by hyphens."
  - id: tested
    quote: "The tests that `python3 -m unittest` runs verify both the lower case and the hyphens."
