# MMLU-Pro, by Wang and others (2024): https://arxiv.org/abs/2406.01574. MIT licence.
name: mmlu-pro
dataset:
  file: hf://datasets/TIGER-Lab/MMLU-Pro@main/data/test-00000-of-00001.parquet
  id: question_id
  choices: {from: options, key: answer, as: letter}
input: |-
  {{question}}

  {{options}}

  Decide which option is right, then give its letter on a last line that starts with "Answer:".
criteria: [{id: correct, assertion: {choice: "{{letter}}"}}]
by: [category]
arms:                           # add a second arm to compare; try it first with study run --limit 20
  small: {model: ollama/qwen3:1.7b}
failures: {capacity: unsuccessful}
