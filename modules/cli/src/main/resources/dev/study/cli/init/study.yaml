question: Which arm knows more capitals?

dataset: questions.csv          # CSV, TSV, JSON or JSON Lines: one scenario a row
input: "{{question}}"           # an arm sees only the columns that it names

# The first arm is the baseline. These two read made-up answers from the dataset, so
# the study runs as it is. Put what you want to compare in their place.
arms:
  before: {recorded: "{{before}}"}
  after: {recorded: "{{after}}"}
  # small: {model: ollama/qwen3:1.7b, system: Answer in one word.}
  # large: {model: openai/gpt-5, system: Answer in one word.}    # reads OPENAI_API_KEY
  # mine: {command: [python3, agent.py]}                         # input on stdin, answer on stdout

criteria:
  - id: correct
    assertion: {contains: "{{answer}}", ignoreCase: true}

# An arm that crashes or runs out of time has failed. Other errors stay unknown.
failures: {crash: unsuccessful, deadline: unsuccessful}

# No request is sent unless it fits these limits.
bounds:
  series: {tokens: 1000000}
