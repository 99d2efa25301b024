artifact: right
targets: [{id: spec, path: SPEC.md}]
complete: true
prepare: [{argv: [python3, -m, pip, install, -r, requirements.txt], network: true}]
services:
  nodes: [{id: app, argv: [python3, app.py], readyPath: /login}]
  allowRestart: true
obligations:
  - id: registers
    quote: "POST /register with `username` and `password` makes an account and redirects to /login. A username that is taken gets 409."
  - id: length
    quote: "A password of fewer than 8 characters gets 400."
  - id: hashes
    quote: "The database holds no password as it was typed."
  - id: logs-in
    quote: "POST /login with the right `username` and `password` starts a session and redirects to /. A wrong password gets 401."
  - id: guards
    quote: "Without a session, and after POST /logout, GET / and GET /api/expenses redirect to /login."
  - id: adds
    quote: "POST /expenses with `description`, `amount` and `category` adds an expense. GET /api/expenses answers with a JSON array of `{id, description, amount}`, newest first, with amounts as text like \"4.50\"."
  - id: validates
    quote: "An amount that is not above zero, or has more than two decimals, gets 400."
  - id: filters
    quote: "GET /api/expenses?category=NAME lists only the expenses of that category."
  - id: private
    quote: "A person sees only their own expenses."
  - id: page
    quote: "The page at /login has a form that logs a person in. The page at / then shows their expenses and their sum, as in \"Total: 6.50\"."
  - id: survives
    quote: "Accounts and expenses survive a restart of the server."
  - id: deletes
    quote: "POST /expenses/ID/delete removes an expense. For one that does not exist, or is another person's, it answers 404."
