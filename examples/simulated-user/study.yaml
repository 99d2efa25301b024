question: Does a support agent leave the database as the customer and the policy want it?
dataset: customers.csv
user: {model: openai/gpt-5-mini, instructions: "{{persona}}", turns: 8}
arms:
  agent:
    model: openai/gpt-5-mini
    system: You are a shop's support. Cancel only pending orders, and only when the customer has said so.
    workspace: shop
    setup: [python3, -c, "import sqlite3; sqlite3.connect('shop.db').executescript(open('orders.sql').read())"]
    keep: [shop.db]
    tools:
      - {name: orders, description: Lists a customer's orders., parameters: {type: object, properties: {email: {type: string}}, required: [email]},
         command: [python3, -c, &sql "import json, sqlite3, sys; print(sqlite3.connect('shop.db', isolation_level=None).execute(sys.argv[1], json.load(sys.stdin)).fetchall())", "SELECT * FROM orders WHERE email = :email"]}
      - {name: cancel, description: Cancels an order., parameters: {type: object, properties: {id: {type: integer}}, required: [id]},
         command: [python3, -c, *sql, "UPDATE orders SET status = 'cancelled' WHERE id = :id RETURNING *"]}
criteria:
  - id: final-state
    assertion: {command: [python3, -c, "import json, sqlite3, sys; trial = json.load(sys.stdin);
      ids = [str(id) for id, in sqlite3.connect(trial['files']['shop.db']).execute(\"SELECT id FROM orders WHERE status = 'cancelled' ORDER BY id\")];
      print(json.dumps({'verdict': 'achieved' if ids == trial['row']['cancelled'].split() else 'unsuccessful', 'reason': f'cancelled: {ids}'}))"]}
