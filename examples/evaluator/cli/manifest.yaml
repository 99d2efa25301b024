artifact: right
targets: [{id: spec, path: SPEC.md, authority: original}]
complete: true
obligations:
  - {id: ranks, kind: all, children: [counts, folds-case, breaks-ties], quote: prints its N most frequent words}
  - id: counts
    quote: as the word, a space and its count
    check:
      process: {argv: [python3, top.py, "2"], stdin: "fig plum plum, pear plum fig"}
      expect: {exit: 0, stdout: "plum 3\nfig 2"}
  - id: folds-case
    quote: A word is a run of letters, and case does not matter.
    check:
      process: {argv: [python3, top.py, "1"], stdin: "Fig FIG fig2fig"}
      expect: {stdout: {equals: fig 4, ignoreCase: true}}
  - id: breaks-ties
    quote: Words with the same count are in alphabetical order.
    check:
      process: {argv: [python3, top.py, "2"], stdin: plum fig pear}
      expect: {stdout: "fig 1\npear 1"}
  - id: refuses
    quote: it prints nothing on standard output and exits with 2
    check:
      - {process: {argv: [python3, top.py, "0"]}, expect: {exit: 2, stdout: ""}}
      - {process: {argv: [python3, top.py, many]}, expect: {exit: 2, stdout: ""}}
