name: rag
question: Do three passages give better answers than one?
dataset: questions.csv
input: "{{question}}"
providers:
  local: {wire: openai, url: "http://127.0.0.1:11434/v1"} # Ollama speaks this wire too
arms:
  top-1: {command: [python3, app.py, handbook.json, "1"], provider: local}
  top-3: {command: [python3, app.py, handbook.json, "3"], provider: local}
concurrency: 1
room: {output: 128}
bounds: {trial: {calls: 2, tokens: 8000, duration: 5m}}
criteria:
  - {id: retrieved, assertion: {evidence: passage, value: {id: "{{passage}}"}}}
  - {id: correct, assertion: {contains: "{{answer}}"}}
