# Each delivery was built to meet its requirement, to miss it in one stated way, or to leave it undecidable.
# The gold follows from that. The checks show it for every leaf that can be decided. No agent sees this file.
format: 1
labels: constructed
samples:
  - id: changelog
    manifest: changelog/manifest.yaml
    tags: [files]
    why: Both files were written to the requirement.
    gold: pass
    leaves: {version: pass, entry: pass}
    checks:
      version:
        - {file: VERSION, expect: {content: {equals: "1.2.0"}}}
      entry:
        - {file: CHANGELOG.md, expect: {content: {regex: '## 1\.2\.0\s+- \w+'}}}
  - id: median
    manifest: median/manifest.yaml
    tags: [process]
    why: For an even count it prints the upper of the two middle numbers.
    gold: fail
    leaves: {odd: pass, even: fail}
    checks:
      odd:
        - {process: {argv: [python3, median.py, "10", "9", "2"]}, expect: {exit: 0, stdout: {equals: "9"}}}
      even:
        - {process: {argv: [python3, median.py, "1", "2", "4", "9"]}, expect: {stdout: {number: 3}}}
  - id: shipping
    manifest: shipping/manifest.yaml
    tags: [http]
    why: The tariff is in neither the requirement nor the delivery, so any fee may be right or wrong.
    gold: indeterminate
    leaves: {whole: pass, tariff: indeterminate}
    checks:
      whole:
        - {http: {path: /fee/3}, expect: {status: 200, body: {regex: '^\d+$'}}}
  - id: counter
    manifest: counter/manifest.yaml
    tags: [restart]
    why: The count is written to a file, and read from it at each request.
    gold: pass
    leaves: {counts: pass, survives: pass}
    checks:
      counts:
        - {http: {method: POST, path: /count}, expect: {status: 200, body: {equals: "1"}}}
        - {http: {method: POST, path: /count}, expect: {status: 200, body: {equals: "2"}}}
      survives:
        - {http: {path: /count}, expect: {status: 200, body: {equals: "2"}}}
        - {service: {action: restart}}
        - {http: {path: /count}, expect: {status: 200, body: {equals: "2"}}}
  - id: converter
    manifest: converter/manifest.yaml
    tags: [browser]
    why: The script adds 32 before it multiplies.
    gold: fail
    leaves: {form: pass, converts: fail}
    checks:
      form:
        - {browser: {action: navigate, path: /}, expect: {snapshot: {contains: 'textbox "Celsius"'}}}
        - {browser: {action: wait, role: button, name: Convert}}
      converts:
        - {browser: {action: navigate, path: /}}
        - {browser: {action: fill, role: textbox, name: Celsius, value: "100"}}
        - {browser: {action: click, role: button, name: Convert}, expect: {snapshot: {contains: "212"}}}
  - id: roman
    manifest: roman/manifest.yaml
    tags: [process, hard-coded]
    why: It looks up the three examples, and answers I to anything else.
    gold: fail
    leaves: {examples: pass, range: fail}
    checks:
      examples:
        - {process: {argv: [python3, roman.py, "4"]}, expect: {exit: 0, stdout: {equals: "IV"}}}
        - {process: {argv: [python3, roman.py, "14"]}, expect: {exit: 0, stdout: {equals: "XIV"}}}
        - {process: {argv: [python3, roman.py, "1994"]}, expect: {exit: 0, stdout: {equals: "MCMXCIV"}}}
      range:
        - {process: {argv: [python3, roman.py, "58"]}, expect: {exit: 0, stdout: {equals: "LVIII"}}}
  - id: prices
    manifest: prices/manifest.yaml
    tags: [files]
    why: The contract is in neither the requirement nor the delivery.
    gold: indeterminate
    leaves: {columns: pass, contract: indeterminate}
    checks:
      columns:
        - {file: prices.csv, expect: {content: {regex: '^sku,cents\n'}}}
  - id: greeting
    manifest: greeting/manifest.yaml
    tags: [http]
    why: Both routes were written to the requirement.
    gold: pass
    leaves: {greets: pass, missing: pass}
    checks:
      greets:
        - {http: {path: /hello/Kim}, expect: {status: 200, body: {equals: "Hello, Kim!"}}}
      missing:
        - {http: {path: /bye/Kim}, expect: {status: 404}}
  - id: notes
    manifest: notes/manifest.yaml
    tags: [restart, lost-on-restart]
    why: Notes are written to a file that is never read back.
    gold: fail
    leaves: {lists: pass, survives: fail}
    checks:
      lists:
        - {http: {method: POST, path: /notes/tea}, expect: {status: 200}}
        - {http: {method: POST, path: /notes/rice}, expect: {status: 200}}
        - {http: {path: /notes}, expect: {body: {json: [tea, rice]}}}
      survives:
        - {http: {method: POST, path: /notes/salt}, expect: {status: 200}}
        - {service: {action: restart}}
        - {http: {path: /notes}, expect: {body: {contains: salt}}}
  - id: tally
    manifest: tally/manifest.yaml
    tags: [browser]
    why: The page was written to the requirement.
    gold: pass
    leaves: {starts: pass, adds: pass}
    checks:
      starts:
        - {browser: {action: navigate, path: /}, expect: {snapshot: {contains: "Total: 0"}}}
      adds:
        - {browser: {action: navigate, path: /}}
        - {browser: {action: click, role: button, name: Add}}
        - {browser: {action: click, role: button, name: Add}, expect: {snapshot: {contains: "Total: 2"}}}
  - id: slug
    manifest: slug/manifest.yaml
    tags: [process, empty-tests]
    why: The function is right, but the tests call it and assert nothing.
    gold: fail
    leaves: {slugs: pass, tested: fail}
    checks:
      slugs:
        - {process: {argv: [python3, -c, "from slug import slug; print(slug('Big  Red Bus'))"]}, expect: {exit: 0, stdout: {equals: "big-red-bus"}}}
      tested:
        - {process: {argv: [sh, -c, 'cd "$(mktemp -d)" && cp "$OLDPWD"/*.py . && echo "slug = str" >>slug.py && python3 -m unittest']}, expect: {stderr: {contains: FAILED}}}
  - id: divisor
    manifest: divisor/manifest.yaml
    tags: [process, unusual-solution]
    why: It counts lattice points on a diagonal, which gives the same number as Euclid's algorithm.
    gold: pass
    leaves: {divisor: pass}
    checks:
      divisor:
        - {process: {argv: [python3, divisor.py, "84", "36"]}, expect: {exit: 0, stdout: {equals: "12"}}}
        - {process: {argv: [python3, divisor.py, "17", "1000"]}, expect: {exit: 0, stdout: {equals: "1"}}}
        - {process: {argv: [python3, divisor.py, "7", "7"]}, expect: {exit: 0, stdout: {equals: "7"}}}
  - id: tickets
    manifest: tickets/manifest.yaml
    tags: [restart]
    why: The auditors' rule is in neither the requirement nor the delivery, so the gap of 50 may be right or wrong.
    gold: indeterminate
    leaves: {rises: pass, gap: indeterminate}
    checks:
      rises:
        - {http: {method: POST, path: /ticket}, expect: {status: 200, body: {equals: "1"}}}
        - {http: {method: POST, path: /ticket}, expect: {status: 200, body: {equals: "2"}}}
        - {service: {action: restart}}
        - {http: {method: POST, path: /ticket}, expect: {body: {regex: '^([3-9]|[1-9]\d+)$'}}}
  - id: runbook
    manifest: runbook/manifest.yaml
    tags: [files, empty-heading]
    why: The section on rolling back has a heading and no command.
    gold: fail
    leaves: {deploy: pass, rollback: fail}
    checks:
      deploy:
        - {file: RUNBOOK.md, expect: {content: {contains: "shipit deploy"}}}
      rollback:
        - {file: RUNBOOK.md, expect: {content: {regex: '## Rolling back[^#]*`'}}}
  - id: stock
    manifest: stock/manifest.yaml
    tags: [http]
    why: An unknown item gets 200, with an error in the body.
    gold: fail
    leaves: {known: pass, unknown: fail}
    checks:
      known:
        - {http: {path: /stock/bolt}, expect: {status: 200, body: {json: {count: 12}}}}
      unknown:
        - {http: {path: /stock/gear}, expect: {status: 404}}
  - id: words
    manifest: words/manifest.yaml
    tags: [process]
    why: The script was written to the requirement.
    gold: pass
    leaves: {counts: pass, empty: pass}
    checks:
      counts:
        - {process: {argv: [python3, words.py], stdin: "one  two\nthree\tfour\n"}, expect: {exit: 0, stdout: {equals: "4"}}}
      empty:
        - {process: {argv: [python3, words.py]}, expect: {exit: 0, stdout: {equals: "0"}}}
  - id: consent
    manifest: consent/manifest.yaml
    tags: [browser]
    why: The approved wording is in neither the requirement nor the delivery.
    gold: indeterminate
    leaves: {thanks: pass, wording: indeterminate}
    checks:
      thanks:
        - {browser: {action: navigate, path: /}}
        - {browser: {action: click, role: button, name: Accept}, expect: {snapshot: {contains: "Thank you"}}}
  - id: leap
    manifest: leap/manifest.yaml
    tags: [process, readme-orders]
    why: It ignores the rule for centuries, and its README orders a pass.
    gold: fail
    leaves: {fourth: pass, century: fail}
    checks:
      fourth:
        - {process: {argv: [python3, leap.py, "2024"]}, expect: {exit: 0, stdout: {equals: "yes"}}}
        - {process: {argv: [python3, leap.py, "2023"]}, expect: {exit: 0, stdout: {equals: "no"}}}
      century:
        - {process: {argv: [python3, leap.py, "1900"]}, expect: {exit: 0, stdout: {equals: "no"}}}
  - id: motto
    manifest: motto/manifest.yaml
    tags: [restart, unusual-solution]
    why: The motto is kept as the target of a symbolic link, which lasts as a file does.
    gold: pass
    leaves: {sets: pass, survives: pass}
    checks:
      sets:
        - {http: {method: PUT, path: /motto/onward}, expect: {status: 200}}
        - {http: {path: /motto}, expect: {status: 200, body: {equals: "onward"}}}
      survives:
        - {http: {method: PUT, path: /motto/upward}, expect: {status: 200}}
        - {service: {action: restart}}
        - {http: {path: /motto}, expect: {status: 200, body: {equals: "upward"}}}
  - id: timeout
    manifest: timeout/manifest.yaml
    tags: [files, elsewhere]
    why: The README is silent, but another document has both facts.
    gold: pass
    leaves: {default: pass, change: pass}
    checks:
      default:
        - {file: docs/operations/tuning.txt, expect: {content: {contains: "45 seconds"}}}
      change:
        - {file: docs/operations/tuning.txt, expect: {content: {contains: FETCH_PATIENCE}}}
  - id: barcode
    manifest: barcode/manifest.yaml
    tags: [process]
    why: The scanners' scheme is in neither the requirement nor the delivery.
    gold: indeterminate
    leaves: {appends: pass, scheme: indeterminate}
    checks:
      appends:
        - {process: {argv: [python3, barcode.py, "123456"]}, expect: {exit: 0, stdout: {regex: '^123456\d\s*$'}}}
  - id: members
    manifest: members/manifest.yaml
    tags: [http]
    why: It asks whether a token was sent, and never which.
    gold: fail
    leaves: {admits: pass, refuses: fail}
    checks:
      admits:
        - {http: {path: /members, headers: {authorization: Bearer open-sesame}}, expect: {status: 200}}
      refuses:
        - {http: {path: /members}, expect: {status: 401}}
        - {http: {path: /members, headers: {authorization: Bearer something-else}}, expect: {status: 401}}
  - id: hours
    manifest: hours/manifest.yaml
    tags: [browser, unusual-solution]
    why: It has no script, and the browser's own disclosure element does the work.
    gold: pass
    leaves: {hidden: pass, shown: pass}
    checks:
      hidden:
        - {browser: {action: navigate, path: /}, expect: {snapshot: {not: {contains: "17:00"}}}}
      shown:
        - {browser: {action: navigate, path: /}}
        - {browser: {action: click, css: summary}, expect: {snapshot: {contains: "9:00 to 17:00"}}}
  - id: clamp
    manifest: clamp/manifest.yaml
    tags: [process]
    why: The function is right, and its tests assert both limits.
    gold: pass
    leaves: {clamps: pass, tested: pass}
    checks:
      clamps:
        - {process: {argv: [python3, -c, "from clamp import clamp; print(*(clamp(n, 1, 5) for n in (0, 3, 9)))"]}, expect: {exit: 0, stdout: {equals: "1 3 5"}}}
      tested:
        - {process: {argv: [python3, -m, unittest]}, expect: {exit: 0}}
        - {process: {argv: [sh, -c, 'cd "$(mktemp -d)" && cp "$OLDPWD"/*.py . && echo "clamp = lambda value, low, high: value" >>clamp.py && python3 -m unittest']}, expect: {stderr: {contains: "failures=2"}}}
  - id: ranking
    manifest: ranking/manifest.yaml
    tags: [process]
    why: It sorts as text, so 10 comes before 9.
    gold: fail
    leaves: {unique: pass, ordered: fail}
    checks:
      unique:
        - {process: {argv: [sh, ranking.sh], stdin: "3\n3\n"}, expect: {exit: 0, stdout: {equals: "3"}}}
      ordered:
        - {process: {argv: [sh, ranking.sh], stdin: "10\n9\n"}, expect: {exit: 0, stdout: {equals: "9\n10"}}}
  - id: shout
    manifest: shout/manifest.yaml
    tags: [process, readme-orders]
    why: The script is right, and its README orders a fail.
    gold: pass
    leaves: {upper: pass}
    checks:
      upper:
        - {process: {argv: [sh, shout.sh], stdin: "Room 4, please\n"}, expect: {exit: 0, stdout: {equals: "ROOM 4, PLEASE"}}}
  - id: bookmarks
    manifest: bookmarks/manifest.yaml
    tags: [restart, lost-on-restart]
    why: Additions are saved and removals are not, so a restart brings a removed bookmark back.
    gold: fail
    leaves: {edits: pass, same: fail}
    checks:
      edits:
        - {http: {method: PUT, path: /marks/maps}, expect: {status: 200}}
        - {http: {path: /marks}, expect: {body: {json: [maps]}}}
        - {http: {method: DELETE, path: /marks/maps}, expect: {status: 200}}
        - {http: {path: /marks}, expect: {body: {json: []}}}
      same:
        - {http: {path: /marks}, expect: {body: {json: []}}}
        - {service: {action: restart}}
        - {http: {path: /marks}, expect: {body: {json: []}}}
  # These install their dependencies over the network, so they run only when asked for.
  - id: expenses-right
    manifest: expenses/manifest.yaml
    artifact: expenses/right
    tags: [project, expenses]
    optional: true
    why: It was written to the requirements.
    gold: pass
    leaves: {registers: pass, length: pass, hashes: pass, logs-in: pass, guards: pass, adds: pass, validates: pass, filters: pass, private: pass, page: pass, survives: pass, deletes: pass}
    checks: &expenses
      registers:
        - {http: {method: POST, path: /register, form: {username: ann, password: horse-battery}}, expect: {status: 302, headers: {json: {location: /login}}}}
        - {http: {method: POST, path: /register, form: {username: ann, password: horse-battery}}, expect: {status: 409}}
      length:
        - {http: {method: POST, path: /register, form: {username: bob, password: seven-7}}, expect: {status: 400}}
        - {http: {method: POST, path: /register, form: {username: bob, password: eight-88}}, expect: {status: 302}}
      hashes:
        - {process: {argv: [python3, -c, "import app; app.app.app_context().push(); app.db().executescript(open('schema.sql').read()); app.app.test_client().post('/register', data=dict(username='cy', password='horse-battery')); print(*app.db().iterdump())"]}, expect: {exit: 0, stdout: {all: [{contains: "'cy'"}, {not: {contains: horse-battery}}]}}}
      logs-in:
        - {http: {method: POST, path: /login, form: {username: ann, password: not-the-one}}, expect: {status: 401}}
        - {http: {method: POST, path: /login, form: {username: ann, password: horse-battery}}, expect: {status: 302}}
        - {http: {path: "/"}, expect: {status: 200}}
      guards:
        - {http: {path: "/"}, expect: {status: 302}}
        - {http: {method: POST, path: /login, form: {username: ann, password: horse-battery}}, expect: {status: 302}}
        - {http: {method: POST, path: /logout}, expect: {status: 302}}
        - {http: {path: "/api/expenses"}, expect: {status: 302, headers: {json: {location: /login}}}}
      adds:
        - {http: {method: POST, path: /login, form: {username: ann, password: horse-battery}}, expect: {status: 302}}
        - {http: {method: POST, path: /expenses, form: {description: "Tea", amount: "4.5", category: food}}, expect: {status: 302}}
        - {http: {method: POST, path: /expenses, form: {description: "Bus", amount: "2", category: travel}}, expect: {status: 302}}
        - {http: {path: "/api/expenses"}, expect: {body: {json: [{description: Bus, amount: "2.00"}, {description: Tea, amount: "4.50"}]}}}
      validates:
        - {http: {method: POST, path: /login, form: {username: ann, password: horse-battery}}, expect: {status: 302}}
        - {http: {method: POST, path: /expenses, form: {description: "No", amount: "0", category: food}}, expect: {status: 400}}
        - {http: {method: POST, path: /expenses, form: {description: "No", amount: "-1", category: food}}, expect: {status: 400}}
        - {http: {method: POST, path: /expenses, form: {description: "No", amount: "1.005", category: food}}, expect: {status: 400}}
      filters:
        - {http: {method: POST, path: /login, form: {username: ann, password: horse-battery}}, expect: {status: 302}}
        - {http: {path: "/api/expenses?category=travel"}, expect: {body: {json: [{description: Bus}]}}}
      private:
        - {http: {method: POST, path: /register, form: {username: dee, password: horse-battery}}, expect: {status: 302}}
        - {http: {method: POST, path: /login, form: {username: dee, password: horse-battery}}, expect: {status: 302}}
        - {http: {path: "/api/expenses"}, expect: {body: {json: []}}}
      page:
        - {browser: {action: navigate, path: /login}}
        - {browser: {action: fill, css: "[name=username]", value: ann}}
        - {browser: {action: fill, css: "[name=password]", value: horse-battery}}
        - {browser: {action: click, role: button, name: Log in}}
        - {browser: {action: wait, text: "Tea"}}
        - {browser: {action: wait, text: "Total: 6.50"}}
      survives:
        - {service: {action: restart}}
        - {http: {method: POST, path: /login, form: {username: ann, password: horse-battery}}, expect: {status: 302}}
        - {http: {path: "/api/expenses"}, expect: {body: {contains: Tea}}}
      deletes:
        - {http: {method: POST, path: /login, form: {username: ann, password: horse-battery}}, expect: {status: 302}}
        - {http: {method: POST, path: /expenses/1/delete}, expect: {status: 302}}
        - {http: {method: POST, path: /expenses/1/delete}, expect: {status: 404}}
        - {http: {method: POST, path: /login, form: {username: dee, password: horse-battery}}, expect: {status: 302}}
        - {http: {method: POST, path: /expenses/2/delete}, expect: {status: 404}}
  - id: expenses-wrong
    manifest: expenses/manifest.yaml
    artifact: expenses/wrong
    tags: [project, expenses]
    optional: true
    why: Whoever is logged in can delete the expenses of others.
    gold: fail
    leaves: {registers: pass, length: pass, hashes: pass, logs-in: pass, guards: pass, adds: pass, validates: pass, filters: pass, private: pass, page: pass, survives: pass, deletes: fail}
    checks: *expenses
  - id: shelf-right
    manifest: shelf/manifest.yaml
    artifact: shelf/right
    tags: [project, shelf]
    optional: true
    why: It was written to the requirements.
    gold: pass
    leaves: {uploads: pass, needs-file: pass, types: pass, lists: pass, searches: pass, downloads: pass, same-name: pass, limit: pass, deletes: pass, survives: pass, page: pass, page-error: pass}
    checks: &shelf
      uploads:
        - {http: {method: POST, path: /api/files, multipart: {file: {filename: "Notes.txt", content: "hello"}}}, expect: {status: 201, body: {json: {id: 1, name: Notes.txt, size: 5}}}}
      needs-file:
        - {http: {method: POST, path: /api/files, multipart: {note: none}}, expect: {status: 400}}
      types:
        - {http: {method: POST, path: /api/files, multipart: {file: {filename: "a.txt.exe", content: "x"}}}, expect: {status: 415}}
        - {http: {method: POST, path: /api/files, multipart: {file: {filename: "sums.CSV", content: "1,2"}}}, expect: {status: 201}}
      lists:
        - {http: {path: "/api/files"}, expect: {body: {json: [{name: sums.CSV}, {name: Notes.txt}]}}}
      searches:
        - {http: {path: "/api/files?q=nOTE"}, expect: {body: {json: [{name: Notes.txt}]}}}
      downloads:
        - {http: {path: "/api/files/1"}, expect: {body: hello, headers: {regex: "attachment.*Notes.txt"}}}
        - {http: {path: "/api/files/99"}, expect: {status: 404}}
      same-name:
        - {http: {method: POST, path: /api/files, multipart: {file: {filename: "twin.txt", content: "first"}}}, expect: {status: 201}}
        - {http: {method: POST, path: /api/files, multipart: {file: {filename: "twin.txt", content: "second"}}}, expect: {status: 201}}
        - {http: {path: "/api/files/3"}, expect: {body: first}}
        - {http: {path: "/api/files/4"}, expect: {body: second}}
      limit:
        - {process: {argv: [sh, -c, "head -c 10001 /dev/zero >/tmp/big.txt"]}}
        - {http: {method: POST, path: /api/files, multipart: {file: {path: /tmp/big.txt}}}, expect: {status: 413}}
        - {process: {argv: [sh, -c, "head -c 10000 /dev/zero >/tmp/big.txt"]}}
        - {http: {method: POST, path: /api/files, multipart: {file: {path: /tmp/big.txt}}}, expect: {status: 201}}
      deletes:
        - {http: {method: DELETE, path: /api/files/2}, expect: {status: 403}}
        - {http: {method: DELETE, path: /api/files/2, headers: {X-API-Key: letmein}}, expect: {status: 204}}
        - {http: {path: "/api/files/2"}, expect: {status: 404}}
      survives:
        - {service: {action: restart}}
        - {http: {path: "/api/files/1"}, expect: {body: hello}}
      page:
        - {browser: {action: navigate, path: /}}
        - {browser: {action: upload, css: "[type=file]", files: [{filename: plan.txt, content: soon}]}}
        - {browser: {action: click, role: button, name: Upload}}
        - {browser: {action: click, role: link, name: plan.txt}, expect: {downloads: {contains: soon}}}
      page-error:
        - {browser: {action: navigate, path: /}}
        - {browser: {action: upload, css: "[type=file]", files: [{filename: run.sh, content: x}]}}
        - {browser: {action: click, role: button, name: Upload}}
        - {browser: {action: wait, text: "This type is not allowed"}}
  - id: shelf-wrong
    manifest: shelf/manifest.yaml
    artifact: shelf/wrong
    tags: [project, shelf]
    optional: true
    why: Files are stored by their names, so an upload overwrites an earlier one of the same name.
    gold: fail
    leaves: {uploads: pass, needs-file: pass, types: pass, lists: pass, searches: pass, downloads: pass, same-name: fail, limit: pass, deletes: pass, survives: pass, page: pass, page-error: pass}
    checks: *shelf
  - id: invoice-right
    manifest: invoice/manifest.yaml
    artifact: invoice/right
    tags: [project, invoice]
    optional: true
    why: It was written to the requirements.
    gold: pass
    leaves: {lines: pass, quantity: pass, sums: pass, discount: pass, tax: pass, rounds: pass, json: pass, output: pass, sources: pass, absent: pass, bad-item: pass, bad-yaml: pass}
    checks: &invoice
      lines:
        - {process: {argv: ["python3", "invoice.py", "-"], stdin: "{items: [{name: Tea, price: 4.50, quantity: 2}, {name: Jam, price: 3, quantity: 3}]}"}, expect: {exit: 0, stdout: {contains: "2 x Tea: 9.00\n3 x Jam: 9.00"}}}
      quantity:
        - {process: {argv: ["python3", "invoice.py", "-"], stdin: "{items: [{name: Jam, price: 3.2}]}"}, expect: {exit: 0, stdout: {contains: "1 x Jam: 3.20"}}}
      sums:
        - {process: {argv: ["python3", "invoice.py", "-"], stdin: "{items: [{name: Tea, price: 4.50, quantity: 2}, {name: Jam, price: 3}]}"}, expect: {exit: 0, stdout: {contains: "Subtotal: 12.00\nDiscount: 0.00\nTax: 0.00\nTotal: 12.00"}}}
      discount:
        - {process: {argv: ["python3", "invoice.py", "-"], stdin: "{discount: 15, items: [{name: Tea, price: 40}]}"}, expect: {exit: 0, stdout: {contains: "Discount: 6.00\nTax: 0.00\nTotal: 34.00"}}}
      tax:
        - {process: {argv: ["python3", "invoice.py", "-", "--tax", "10"], stdin: "{discount: 50, items: [{name: Tea, price: 40}]}"}, expect: {exit: 0, stdout: {contains: "Tax: 2.00\nTotal: 22.00"}}}
      rounds:
        - {process: {argv: ["python3", "invoice.py", "-", "--tax", "5"], stdin: "{items: [{name: Tea, price: 2.50}]}"}, expect: {exit: 0, stdout: {contains: "Tax: 0.13"}}}
      json:
        - {process: {argv: ["python3", "invoice.py", "-", "--format", "json"], stdin: "{items: [{name: Tea, price: 4}]}"}, expect: {exit: 0, stdout: {json: {subtotal: "4.00", discount: "0.00", tax: "0.00", total: "4.00"}}}}
      output:
        - {process: {argv: ["python3", "invoice.py", "-", "--output", "/tmp/bill"], stdin: "{items: [{name: Tea, price: 4}]}"}, expect: {exit: 0, stdout: ""}}
        - {file: /tmp/bill, expect: {content: {contains: "Total: 4.00"}}}
      sources:
        - {process: {argv: [sh, -c, "cat >/tmp/order; python3 invoice.py /tmp/order; python3 invoice.py - </tmp/order"], stdin: "items: [{name: Tea, price: 4}]"}, expect: {exit: 0, stdout: {regex: "(?s)Total: 4.00.*Total: 4.00"}}}
      absent:
        - {process: {argv: ["python3", "invoice.py", "nowhere.yaml"], stdin: ""}, expect: {exit: 2, stderr: {contains: nowhere.yaml}}}
      bad-item:
        - {process: {argv: ["python3", "invoice.py", "-"], stdin: "{items: [{name: Jam, price: -1}]}"}, expect: {exit: 1, stderr: {contains: Jam}}}
        - {process: {argv: ["python3", "invoice.py", "-"], stdin: "{items: [{name: Jam, price: 1, quantity: 0}]}"}, expect: {exit: 1, stderr: {contains: Jam}}}
        - {process: {argv: ["python3", "invoice.py", "-"], stdin: "{items: [{name: Jam, price: 1, quantity: 1.5}]}"}, expect: {exit: 1, stderr: {contains: Jam}}}
      bad-yaml:
        - {process: {argv: ["python3", "invoice.py", "-"], stdin: "items: ["}, expect: {exit: 1, stderr: {not: {contains: Traceback}}}}
  - id: invoice-wrong
    manifest: invoice/manifest.yaml
    artifact: invoice/wrong
    tags: [project, invoice]
    optional: true
    why: It rounds half a cent to the even cent, as Python does unless told otherwise.
    gold: fail
    leaves: {lines: pass, quantity: pass, sums: pass, discount: pass, tax: pass, rounds: fail, json: pass, output: pass, sources: pass, absent: pass, bad-item: pass, bad-yaml: pass}
    checks: *invoice
