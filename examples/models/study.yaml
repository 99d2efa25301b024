# recording/ holds a run of this study on real models. To see it with no model installed:
#   ./study run examples/models --replay examples/models/recording
# Without --replay it calls your Ollama; tools/small_models.py imports both models.
name: models
question: Does the larger SmolLM2 know more everyday facts?
dataset: {file: questions.csv, limit: 25} # few enough for a small recording
input: "{{question}}"
arms:
  small:
    model: ollama/smollm2:135m
    system: Answer in one short sentence.
    options: {temperature: 0, seed: 1, num_thread: 1, stop: ["."]}
  large:
    model: ollama/smollm2:360m
    system: Answer in one short sentence.
    options: {temperature: 0, seed: 1, num_thread: 1, stop: ["."]}
room: {output: 64}
criteria:
  - id: correct
    assertion: {regex: '\b{{answer}}s?\b', ignoreCase: true}
