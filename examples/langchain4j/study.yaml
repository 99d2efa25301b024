name: langchain4j
question: Does the agent look up the stock, and report what it found?
dataset: questions.csv
input: "{{question}}"
arms:
  # LangChain4j reads no variable for its address, so the gateway's goes in as an argument.
  smollm2: {command: [java, -jar, target/agent.jar, "{{gateway}}", "smollm2:1.7b"], provider: ollama}
room: {output: 256}
bounds: {trial: {calls: 4, tokens: 8000, duration: 5m}}
criteria:
  - {id: looked-up, assertion: {tool: stock, arguments: {item: "{{item}}"}}}
  - {id: correct, assertion: {number: "{{count}}"}}
