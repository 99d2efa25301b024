artifact: right
targets: [{id: spec, path: SPEC.md, authority: original}]
complete: true
services:
  entry: web
  allowRestart: true
  nodes:
    - {id: store, argv: [python3, store.py], portEnv: PORT, dataFiles: {LIST_FILE: list.json}, readyPath: /items}
    - {id: web, argv: [python3, web.py], portEnv: PORT, links: {STORE_URL: store}, readyPath: /}
obligations:
  - id: adds
    quote: gives the names as a JSON array, oldest first
    check:
      - {http: {method: POST, path: /items, body: {name: tea}}, expect: {status: 201}}
      - {http: {method: POST, path: /items, body: {name: rice}}, expect: {status: 201}}
      - {http: {path: /items}, expect: {status: 200, body: {json: [tea, rice]}}}
  - id: refuses-blank
    quote: A blank name gets 400.
    check: {http: {method: POST, path: /items, body: {name: " "}}, expect: {status: 400}}
  - id: survives
    quote: An item that was added survives a restart of the store.
    check:
      - {http: {method: POST, path: /items, body: {name: salt}}, expect: {status: 201}}
      - service: {action: restart, serviceId: store}
      - {http: {path: /items}, expect: {body: {contains: salt}}}
  - id: shows
    quote: A new item appears in its list at once, exactly as it was typed.
    check:
      browser:
        entry: /
        steps:
          - {action: fill, role: textbox, name: Item, value: "jam <b>and</b> bread"}
          - {action: click, role: button, name: Add}
          - {action: wait, role: listitem, text: bread}
      expect: {snapshot: {contains: "listitem: jam <b>and</b> bread"}}
groups:
  - {id: api, label: The API, rootIds: [adds, refuses-blank, survives]}
  - {id: page, label: The page, rootIds: [shows]}
