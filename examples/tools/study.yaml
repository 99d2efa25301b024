# Calls your Ollama; tools/small_models.py imports the model. On one core a trial takes up to a minute.
name: tools
question: Does a small model use a tool to answer what it cannot know?
dataset: questions.csv
input: "{{question}}"
arms:
  alone:
    model: ollama/smollm2:1.7b
    options: {temperature: 0, seed: 1, num_thread: 1}
  tool:
    model: ollama/smollm2:1.7b
    options: {temperature: 0, seed: 1, num_thread: 1}
    workspace: warehouse
    tools:
      - name: stock
        description: Says how many of an item the warehouse has.
        parameters: {type: object, properties: {item: {type: string}}, required: [item]}
        command: [python3, stock.py]
room: {context: 1024, output: 64, onLength: grade}
bounds: {goal: {calls: 7}} # three rounds of tools and an answer
failures: {capacity: unsuccessful}
criteria:
  - id: correct
    assertion: {regex: '\b{{count}}\b'}
