question: Which replies does a judge find more helpful?
dataset: data.csv
input: "{{message}}"
arms:                           # these read made-up replies from the dataset; a model or a program can take their place
  before: {recorded: "{{before}}"}
  after: {recorded: "{{after}}"}
criteria:
  - id: helpful
    assertion:
      semantic: Does the output tell the customer what the policy lets them do next?
      context: {policy: "{{policy}}"}
# To learn how far the judge can be trusted, label a sample yourself: the report gives the command.
judges: [{model: ollama/qwen3:4b}]
