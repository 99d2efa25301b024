artifact: right
targets: [{id: spec, path: SPEC.md}]
complete: true
prepare: [{argv: [python3, -m, pip, install, -r, requirements.txt], network: true}]
obligations:
  - id: lines
    quote: "It prints a line for each item, in order, like \"2 x Tea: 9.00\", with the price times the quantity."
  - id: quantity
    quote: "An item without a quantity counts once."
  - id: sums
    quote: "After the items come the lines \"Subtotal: \", \"Discount: \", \"Tax: \" and \"Total: \", each with an amount of two decimals."
  - id: discount
    quote: "The order's `discount` is a percentage of the subtotal, and is taken off the total."
  - id: tax
    quote: "`--tax PERCENT` adds tax on what is left after the discount."
  - id: rounds
    quote: "Every amount is rounded to a cent, and half a cent is rounded up."
  - id: json
    quote: "`--format json` prints only one JSON object, with `subtotal`, `discount`, `tax` and `total` as text."
  - id: output
    quote: "`--output FILE` writes the invoice to that file, and prints nothing."
  - id: sources
    quote: "ORDER is a file, or `-` for standard input."
  - id: absent
    quote: "If there is no such file, it names the file on standard error and exits with 2."
  - id: bad-item
    quote: "For a negative price, or a quantity that is not a whole number above zero, it names the item on standard error and exits with 1."
  - id: bad-yaml
    quote: "For an order that is not valid YAML, it exits with 1 and prints no traceback."
