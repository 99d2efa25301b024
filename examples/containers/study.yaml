# Needs podman or docker, socat, and your Ollama; tools/small_models.py imports the model. It pulls python:3.13-slim.
# Check the tasks first, with no model: study audit examples/containers
name: containers
question: Does an agent that sees its commands' output solve more than one that writes a single script?
dataset: {harbor: tasks}
arms:
  one-script:
    command: [python3, one_script.py, "smollm2:1.7b"]
    provider: ollama
  shell:
    model: ollama/smollm2:1.7b
    system: You work in a Linux shell. Do the task with your tools, check the result, and then say Done.
    options: {temperature: 0, seed: 1}
    tools: [bash, edit]
room: {context: 4096, output: 256, onLength: grade}
bounds: {goal: {calls: 16}}
