# The columns small and base are the real outputs of Google's flan-t5-small and flan-t5-base (Apache-2.0) for the
# input below: one greedy run each, unedited. The messages and their teams are model-written and model-labelled.
question: Which model routes support messages better?
dataset: data.csv
input: "Message: {{message}}\nWhich team should handle this message: billing, delivery, account or product?"
arms:
  flan-t5-small: {recorded: "{{small}}"}
  flan-t5-base: {recorded: "{{base}}"}
  # live: {model: ollama/qwen3:1.7b, system: Reply with one word.}
criteria: [{id: right-team, assertion: {equals: "{{team}}", ignoreCase: true}}]
