artifact: delivery
targets: [{id: spec, path: SPEC.md}]
complete: true
obligations:
  - id: deploy
    quote: "RUNBOOK.md gives the command that deploys a release."
  - id: rollback
    quote: "RUNBOOK.md gives the command that rolls a release back."
