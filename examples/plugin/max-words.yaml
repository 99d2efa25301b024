plugins: [target/max-words.jar]
dataset: answers.csv
input: "{{question}}"
arms:
  wordy: {recorded: "{{wordy}}"}
  terse: {recorded: "{{terse}}"}
criteria:
  - {id: short, assertion: {maxWords: 3}}
gates:
  - {arm: terse, atLeast: 1}
