question: Which prompt routes the messages better?
dataset: data.csv
input: "{{text}}"
arms:
  bare:
    model: ollama/qwen3:1.7b
    system: "Reply with one word, the message's class: billing, delivery or product."
  defined:
    model: ollama/qwen3:1.7b
    system: |-
      Reply with one word, the message's class.
      billing: charges, invoices and refunds
      delivery: where a parcel is, and when it comes
      product: how an item works, or what is wrong with it
criteria: [{id: class, assertion: {class: "{{label}}"}}]
