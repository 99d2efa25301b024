# The Challenge set of ARC, by Clark and others at AI2 (2018): https://arxiv.org/abs/1803.05457. CC BY-SA 4.0.
name: arc
dataset:
  file: hf://datasets/allenai/ai2_arc@main/ARC-Challenge/test-00000-of-00001.parquet
  choices: {from: choices.text, key: answerKey, base: 1}
input: |-
  {{question}}

  {{options}}

  Decide which option is right, then give its letter on a last line that starts with "Answer:".
criteria: [{id: correct, assertion: {choice: "{{letter}}"}}]
arms:                           # add a second arm to compare; try it first with study run --limit 20
  small: {model: ollama/qwen3:1.7b}
failures: {capacity: unsuccessful}
