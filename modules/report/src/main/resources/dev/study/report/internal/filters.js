const FILTER_PARTS = ["tag", "criterion", "failure", "field", "match", "value", "text"];
const TYPING_MILLIS = 250;

const TAGS = {
  verdicts: { disagree: "Arms disagree", unsuccessful: "Unsuccessful", unknown: "Unknown", achieved: "Achieved" },
  progress: { running: "Started", completed: "Completed", failed: "Failed", pending: "Pending" },
  changes: { regressed: "Regressed", improved: "Improved", unknown: "Unknown" },
};

/** @returns {Query} */
function currentFilter() {
  return Object.fromEntries(FILTER_PARTS.map((name) => [name, address.get(name)]));
}

/** A row as the chosen criterion shows it. @param {Row} row */
function viewOf(row) {
  return row.views[address.get("criterion")] ?? row.views[""];
}

/** The controls that narrow a grid. They only write the address, and show what it says. @param {Shape} shape */
function filterControls(shape) {
  /** @param {Query} changes @param {"pushState" | "replaceState"} [how] */
  const narrow = (changes, how) => address.set({ ...changes, page: "", open: "", repetition: "" }, how);

  /** @param {string} name @param {string} ariaLabel @param {string[][]} options each a value and its words */
  function choice(name, ariaLabel, options) {
    const select = make("select", { name, ariaLabel }, ...options.map(([value, words]) => make("option", { value }, words ?? value)));
    select.onchange = () => narrow({ [name]: select.value });
    return select;
  }

  /** @param {string} name @param {string} ariaLabel @param {string} placeholder */
  function typed(name, ariaLabel, placeholder) {
    const input = make("input", { name, ariaLabel, placeholder, type: name === "text" ? "search" : "text", className: "grow", dir: "auto" });
    let typing = 0;
    input.oninput = () => {
      clearTimeout(typing);
      const { value } = input;
      // One search is one step for Back, however many pauses it was typed with.
      typing = setTimeout(() => narrow({ [name]: value }, address.get(name) ? "replaceState" : "pushState"), TYPING_MILLIS);
    };
    return input;
  }

  const each = (/** @type {string[]} */ values) => values.map((value) => [value]);
  const tags = Object.entries({ "": "All", ...TAGS[shape.kind], ...(shape.stoppedEarly ? { unneeded: "Not needed" } : {}) })
    .filter(([tag]) => tag !== "disagree" || shape.columns.length > 1)
    .map(([tag, words]) => make("button", { value: tag, onclick: () => narrow({ tag }) }, words));
  const search = typed("text", "Search", "Search ids, inputs, outputs and failures");
  const criterion = choice("criterion", "Criterion", [["", "Every criterion"], ...each(shape.criteria)]);
  const failures = choice("failure", "Failure", [["", "Failed or not"], ["any", "Any failure"], ...each(shape.causes)]);
  const field = choice("field", "Column", [["", "Any column"], ...each(shape.fields)]);
  const match = choice("match", "Match", [["", "is"], ["contains"]]);
  const value = typed("value", "Value", "value");
  const clear = make("button", { className: "link", onclick: () => narrow(Object.fromEntries(FILTER_PARTS.map((name) => [name, ""]))) }, "Clear");
  criterion.hidden = shape.criteria.length < 2 && !address.get("criterion");
  failures.hidden = shape.causes.length === 0;
  field.hidden = shape.fields.length === 0;

  let shown = /** @type {Query} */ ({});
  function show() {
    const filter = currentFilter();
    for (const button of tags) button.ariaPressed = String(button.value === filter.tag);
    // What is still being typed is not in the address yet.
    for (const control of [search, criterion, failures, field, match, value]) {
      if (filter[control.name] !== shown[control.name]) control.value = filter[control.name];
    }
    match.hidden = value.hidden = filter.field === "";
    clear.hidden = Object.values(filter).every((part) => part === "");
    shown = filter;
  }
  address.watch(show);
  show();
  return [
    make("div", { className: "controls" }, make("span", { className: "together" }, ...tags), search),
    make("div", { className: "controls" }, criterion, failures, field, match, value, clear),
  ];
}
