# BIG-Bench Hard, by Suzgun and others (2022): https://arxiv.org/abs/2210.09261. MIT licence. Its tasks are BIG-bench's.
name: bbh
dataset:
  file: "https://raw.githubusercontent.com/suzgunmirac/BIG-Bench-Hard/main/bbh/{boolean_expressions,causal_judgement,date_understanding,disambiguation_qa,dyck_languages,formal_fallacies,
    geometric_shapes,hyperbaton,logical_deduction_five_objects,logical_deduction_seven_objects,logical_deduction_three_objects,movie_recommendation,multistep_arithmetic_two,
    navigate,object_counting,penguins_in_a_table,reasoning_about_colored_objects,ruin_names,salient_translation_error_detection,snarks,sports_understanding,temporal_sequences,
    tracking_shuffled_objects_five_objects,tracking_shuffled_objects_seven_objects,tracking_shuffled_objects_three_objects,web_of_lies,word_sorting}.json"
  rows: /examples
input: |-
  {{input}}

  Work it out. On a last line that starts with "Answer:", give only the option's letter, the number, or the words or brackets asked for, with spaces between them. Answer a yes-or-no question with yes or no.
criteria:
  - id: correct                 # an option's letter counts with or without its brackets
    assertion: {equals: "{{target}}", ignoreCase: true, extractExpected: '^\(?((?-i:[A-R])\b|.+)', extract: 'answer:[ *]*\(?((?-i:[A-R])\b|.*[^.*\s])'}
by: [file]
arms:                           # add a second arm to compare; try it first with study run --limit 20
  small: {model: ollama/qwen3:1.7b}
failures: {capacity: unsuccessful}
