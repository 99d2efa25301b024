# GSM8K, by Cobbe and others at OpenAI (2021): https://arxiv.org/abs/2110.14168. MIT licence.
name: gsm8k
dataset: hf://datasets/openai/gsm8k@main/main/test-00000-of-00001.parquet
input: |-
  {{question}}

  Work it out, then give the number alone on a last line that starts with "Answer:".
criteria: [{id: correct, assertion: {number: "{{answer}}", extractExpected: "#### (.*)"}}]
arms:                           # add a second arm to compare; try it first with study run --limit 20
  small: {model: ollama/qwen3:1.7b}
failures: {capacity: unsuccessful}
