# Needs Ollama with smollm2:135m, which tools/small_models.py imports.
name: prompts
question: Does asking for one word cost a small model right answers?
dataset: ../models/questions.csv
input: "{{question}}"
arms:
  plain:
    model: ollama/smollm2:135m
    options: {temperature: 0, seed: 1, num_thread: 1}
  one-word:
    model: ollama/smollm2:135m
    options: {temperature: 0, seed: 1, num_thread: 1}
    system: You are a quiz champion. Reply with one word only.
    prompt: "Question: {{input}}\nAnswer:"
# Small models ramble. Cut them short, and grade what they said by then.
room: {output: 32, onLength: grade}
criteria:
  - id: correct
    assertion: {regex: '\b{{answer}}s?\b', ignoreCase: true}
