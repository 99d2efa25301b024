# HumanEval, by Chen and others at OpenAI (2021): https://arxiv.org/abs/2107.03374. MIT licence.
name: humaneval
dataset: {file: hf://datasets/openai/openai_humaneval@main/openai_humaneval/test-00000-of-00001.parquet, id: task_id}
input: |-
  Finish this Python function. Reply with the whole function, in one fenced code block and with no other block.

  {{prompt}}
criteria:
  - id: passes                  # the code runs in the sandbox; study doctor says whether that works here
    assertion:
      extract: '(?s)```\w*\n(.*?)```'
      tests:
        stdin: "{{prompt}}\n{{output}}\n{{test}}\ncheck({{entry_point}})\nprint('{{proof}}')"
        command: [python3, "-"]
        timeout: 20s
arms:                           # add a second arm to compare; try it first with study run --limit 20
  small: {model: ollama/qwen3:1.7b}
failures: {capacity: unsuccessful}
