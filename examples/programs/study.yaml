# Needs only python3. Each program gets a noun on stdin and prints its plural.
name: programs
question: Do spelling rules make better English plurals than adding an s?
dataset: nouns.csv
input: "{{singular}}"
arms:
  add-s: {command: [python3, add_s.py]}
  rules: {command: [python3, rules.py]}
criteria:
  - id: correct
    assertion: {equals: "{{plural}}"}
