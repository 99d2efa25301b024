name: python-agent
question: Does the agent look up the stock, and report what it found?
dataset: questions.csv
input: "{{question}}"
providers:
  local: {wire: openai, url: "http://127.0.0.1:11434/v1"} # Ollama speaks this wire too
arms:
  smollm2: {command: [python3, agent.py, "smollm2:1.7b"], provider: local}
concurrency: 1
room: {output: 256}
bounds: {trial: {calls: 4, tokens: 8000, duration: 5m}}
criteria:
  - {id: looked-up, assertion: {tool: stock, arguments: {item: "{{item}}"}}}
  - {id: correct, assertion: {number: "{{count}}"}}
