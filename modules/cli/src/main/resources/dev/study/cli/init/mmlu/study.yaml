# MMLU, by Hendrycks and others (2021): https://arxiv.org/abs/2009.03300. MIT licence.
name: mmlu
dataset:
  file: hf://datasets/cais/mmlu@main/all/test-00000-of-00001.parquet
  choices: {from: choices, key: answer, base: 0}
  # where: {subject: astronomy}
input: |-
  {{question}}

  {{options}}

  Decide which option is right, then give its letter on a last line that starts with "Answer:".
criteria: [{id: correct, assertion: {choice: "{{letter}}"}}]
arms:                           # add a second arm to compare; try it first with study run --limit 20
  small: {model: ollama/qwen3:1.7b}
failures: {capacity: unsuccessful}
