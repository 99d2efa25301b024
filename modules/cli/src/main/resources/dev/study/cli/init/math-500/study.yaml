# MATH, by Hendrycks and others (2021): https://arxiv.org/abs/2103.03874. MIT licence.
# These 500 problems were chosen by Lightman and others (2023): https://arxiv.org/abs/2305.20050.
name: math-500
dataset: {file: hf://datasets/HuggingFaceH4/MATH-500@main/test.jsonl, id: unique_id}
input: |-
  {{problem}}

  Work it out, then write the result in its simplest form inside \boxed{}.
criteria: [{id: correct, assertion: {math: "{{answer}}"}}]
by: [subject]
arms:                           # add a second arm to compare; try it first with study run --limit 20
  small: {model: ollama/qwen3:1.7b}
failures: {capacity: unsuccessful}
