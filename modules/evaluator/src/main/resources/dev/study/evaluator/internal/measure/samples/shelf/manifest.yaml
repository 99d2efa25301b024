artifact: right
targets: [{id: spec, path: SPEC.md}]
complete: true
prepare: [{argv: [npm, install, --no-audit, --no-fund], network: true}]
services:
  nodes: [{id: app, argv: [npm, start], readyPath: /}]
  allowRestart: true
obligations:
  - id: uploads
    quote: "POST /api/files takes a multipart form with the field `file`, and answers 201 with `{id, name, size}`, the size in bytes."
  - id: needs-file
    quote: "A form without a file gets 400."
  - id: types
    quote: "Only names that end in .txt, .csv or .png, in any letter case, are taken. Any other gets 415."
  - id: lists
    quote: "GET /api/files answers with a JSON array of the files, newest first."
  - id: searches
    quote: "GET /api/files?q=TEXT lists only the files whose names hold that text, in any letter case."
  - id: downloads
    quote: "GET /api/files/ID answers with the file as an attachment under its name, or with 404 if there is none."
  - id: same-name
    quote: "Several files may have one name, and each keeps its own content."
  - id: limit
    quote: "A file of more than 10,000 bytes gets 413, and one of exactly that size is taken."
  - id: deletes
    quote: "DELETE /api/files/ID with the header `X-API-Key: letmein` removes the file and answers 204. Without that key it answers 403."
  - id: survives
    quote: "Files survive a restart of the server."
  - id: page
    quote: "On the page at /, choosing a file and pressing Upload adds it to the list, as a link that downloads it."
  - id: page-error
    quote: "When a file is refused for its type, the page says \"This type is not allowed\"."
