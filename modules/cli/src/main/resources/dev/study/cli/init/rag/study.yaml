question: Do the passages make the answers right, and do the answers keep to them?
dataset: data.csv
input: "{{question}}"
arms:
  alone: {model: ollama/qwen3:1.7b, system: Answer in one sentence.}
  with-passage:
    model: ollama/qwen3:1.7b
    system: Answer in one sentence, from the passage alone.
    prompt: "Passage: {{passage}}\n\nQuestion: {{input}}"
  # mine: {http: {url: "http://localhost:8000/ask", body: {question: "{{input}}"}, output: /answer}}
criteria:
  - {id: correct, assertion: {contains: "{{answer}}", ignoreCase: true}}
  - id: grounded
    assertion:
      semantic: Does the passage support every claim in the output?
      context: {passage: "{{passage}}"}
judges: [{model: ollama/qwen3:4b}]
