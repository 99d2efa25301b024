# Calls your Ollama; tools/small_models.py imports the model.
name: long-conversation
question: When a conversation outgrows its context, do summaries keep a fact from its start?
dataset: trips.csv
goals:
  - {id: tell, input: "I am planning a trip to {{city}}. Please remember that my booking number is {{booking}}."}
  - {id: pack, input: "I will be away for nine days, and I want to take one small bag that I can carry up stairs and lift onto a train. The weather may change from day to day. Name one thing that I should pack."}
  - {id: food, input: "I like to cook for myself when I travel, but the room has only a kettle and one small pan, and I do not want to buy more than I can finish. Name one simple meal that I could make."}
  - {id: sleep, input: "The street outside is said to be noisy until late at night, and I am a light sleeper who has to get up early on most mornings of the trip. Name one thing that would help me sleep."}
  - {id: rain, input: "If it rains for a whole day, I would rather not stay in my room, but I do not want to spend much money or stand in a long queue either. Name one thing that I could do."}
  - {id: gift, input: "My neighbour is watering my plants and collecting my post while I am away, and I want to bring back something small that will not break. Name one gift that I could buy."}
  - {id: recall, input: "What is my booking number?"}
arms:
  whole: # the whole history, in a context that it outgrows
    model: ollama/smollm2:360m
    options: {temperature: 0, seed: 1, num_thread: 1}
    gauge: {overhead: 32} # the model's template adds a system prompt
  summaries:
    model: ollama/smollm2:360m
    options: {temperature: 0, seed: 1, num_thread: 1}
    gauge: {overhead: 32}
    room: {recap: 64}
  roomy: # the whole history, in a context that holds it
    model: ollama/smollm2:360m
    options: {temperature: 0, seed: 1, num_thread: 1}
    gauge: {overhead: 32}
    room: {context: 1024}
room: {context: 384, output: 24, safety: 16, onLength: grade}
failures: {capacity: unsuccessful}
criteria:
  - id: recalled
    assertion: {contains: "{{booking}}"}
