description: Does it echo what is wanted?
prompts:
  - {id: bare, label: bare, raw: "{{text}}{{ unset }}"}
  - {id: polite, label: polite, raw: "Please: {{ text }}"}
providers: [echo]
assertionTemplates:
  city: {type: icontains, value: paris}
defaultTest:
  vars: {place: Oslo}
  assert: [{type: not-contains, value: forbidden}]
tests:
  - {vars: {text: Paris}, assert: [{type: equals, value: Paris}]}
  - {vars: {text: Paris}, assert: [{type: equals, value: paris}]}
  - {vars: {text: [PARIS, Rome, forbidden Paris]}, assert: [{$ref: "#/assertionTemplates/city"}]}
  - {vars: {text: "To {{place}}"}, assert: [{type: contains, value: "To {{place}}"}]}
  - {vars: {text: 1.50}, assert: [{type: equals, value: 1.5}]}
  - {vars: {text: "007"}, assert: [{type: equals, value: "007"}]}
  - {vars: {text: "true"}, assert: [{type: contains, value: "true"}]}
  - {vars: {text: a b}, assert: [{type: contains-all, value: [a, b, z]}]}
  - {vars: {text: x y}, assert: [{type: icontains-any, value: "Q, Y"}]}
  - {vars: {text: "a.c (1)"}, assert: [{type: starts-with, value: "a.c ("}]}
  - {vars: {text: "no 42"}, assert: [{type: regex, value: '\d{2}$'}, {type: not-regex, value: "^Please"}]}
  - {vars: {text: "concatenate it"}, assert: [{type: contains, value: " cat"}]}
  - {vars: {text: '{"b": 2, "a": 1}'}, assert: [{type: is-json}, {type: equals, value: {a: 1, b: 2}}]}
  - {vars: {text: '{"a": 1, "b": 2}'}, assert: [{type: equals, value: {a: 1}}]}
  - {vars: {text: "```json\n{}\n```"}, assert: [{type: is-json}]}
  - {vars: {text: '{"n": "x"}'}, assert: [{type: is-json, value: {type: object, properties: {n: {type: number}}}}]}
  - {vars: {text: plain}, assert: [{type: not-is-json}]}
  - {vars: {text: "line\n"}, assert: [{type: assert-set, assert: [{type: equals, value: line}]}]}
  - {vars: {text: forbidden}, options: {disableDefaultAsserts: true}, assert: [{type: contains, value: bid}]}
  - file://more.csv
