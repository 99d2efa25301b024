# The test of each project beside this file adds the arm "assistant", which is its own code.
name: capitals
question: Does the assistant know its capitals?
dataset: questions.csv
input: "{{question}}"
concurrency: 1
room: {output: 64}
bounds: {trial: {calls: 1, duration: 5m}}
criteria:
  - {id: correct, assertion: {contains: "{{answer}}"}}
gates:
  - {arm: assistant, atLeast: 0.75}
