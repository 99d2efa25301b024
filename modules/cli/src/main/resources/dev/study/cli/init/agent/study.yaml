question: Does the agent look the stock up, and report it rightly?
dataset: data.csv
input: "{{question}}"
arms:
  clerk:
    model: ollama/qwen3:1.7b
    system: Look the stock up before you answer. End with the number.
    tools:                      # any program: it gets the arguments as JSON on stdin, and prints its result
      - name: stock
        description: Lists how many of each item the shop has.
        parameters: {type: object, properties: {}}
        command: [echo, "kettles: 12, lanterns: 7, chairs: 30, rugs: 0"]
  # mine: {command: [python3, agent.py]}    # your own agent: input on stdin, answer on stdout
criteria:
  - {id: correct, assertion: {number: "{{answer}}"}}
  - {id: looked-it-up, assertion: {tool: stock}}
failures: {crash: unsuccessful, deadline: unsuccessful, capacity: unsuccessful}
bounds: {goal: {calls: 10}}
