/** The scenarios that a report file holds. @param {Held[]} held @param {Shape} shape @returns {Source} */
function heldSource(held, shape) {
  const byOrdinal = new Map(held.map((each) => [each.row.ordinal, each.repetitions]));
  const of = (/** @type {number} */ scenario) => byOrdinal.get(scenario) ?? [];
  // Study's own words at the end of a text that was cut are not searched.
  const cutMark = /\.\.\.\n\[cut here; study show has all [\d,]+ characters\]$/;
  const texts = (/** @type {SideBySide} */ trials) => [
    trials.id,
    ...[...trials.inputs, ...trials.cards.flatMap((card) => card.outputs)].map((step) => step.text.replace(cutMark, "")),
  ];
  return {
    async rows(from, tag, text) {
      const sought = text.trim().toLowerCase();
      const rows = held
        .filter(({ row }) => row.ordinal >= from && (tag === "" || row.tags.includes(tag)))
        .filter(({ repetitions }) => repetitions.flatMap(texts).some((each) => each.toLowerCase().includes(sought)))
        .map(({ row }) => row);
      return { rows: rows.slice(0, shape.page), next: rows[shape.page]?.ordinal ?? 0 };
    },
    trials: async (scenario, repetition) => of(scenario)[repetition - 1],
    repetitions: (scenario) => of(scenario).length,
  };
}

/** The scenarios that the viewer reads from disk. @param {Query} about @param {Shape} shape @returns {Source} */
function servedSource(about, shape) {
  return {
    rows: (from, tag, text) => ask("GET", "api/rows", { ...about, from: String(from), tag, text }),
    trials: (scenario, repetition) => ask("GET", "api/trials", { ...about, scenario: String(scenario), repetition: String(repetition) }),
    repetitions: () => shape.repetitions,
  };
}

/** Draws scenarios by arms, and gives the function that reads the page shown again. @param {Source} source @param {Shape} shape */
function grid(source, shape) {
  const open = sideBySide(source);
  const filters = shape.graded
    ? [["", "All"], ["disagree", "Arms disagree"], ["unsuccessful", "Unsuccessful"], ["unknown", "Unknown"]]
    : [["", "All"], ["completed", "Completed"], ["failed", "Failed"], ["pending", "Pending"]];
  let tag = "";
  let starts = [1];
  let following = 0;
  let asked = 0;
  let typing = 0;
  let drawn = "";
  // The buttons wait on this and are not disabled, which would take the focus from them.
  let turning = false;

  const search = make("input", { type: "search", className: "grow", placeholder: "Search ids, inputs, outputs and failures", ariaLabel: "Search" });
  const buttons = filters
    .filter(([value]) => value !== "disagree" || shape.arms.length > 1)
    .map(([value, name]) => make("button", { value, onclick: () => filter(value) }, name));
  const body = make("tbody", {});
  const status = make("span", { className: "quiet grow", role: "status" });
  const previous = make("button", { onclick: () => turning || turnTo(starts.slice(0, -1)) }, "Previous page");
  const next = make("button", { onclick: () => turning || turnTo([...starts, following]) }, "Next page");
  previous.disabled = next.disabled = true;
  const head = make("tr", {}, ...["scenario", ...shape.arms].map((name) => make("th", { scope: "col" }, name)));
  byId("grid").append(
    make("div", { className: "controls" }, search, ...buttons),
    make("div", { className: "scroll" }, make("table", { className: "grid" }, make("thead", {}, head), body)),
    make("div", { className: "controls" }, status, previous, next),
  );
  search.oninput = () => {
    clearTimeout(typing);
    typing = setTimeout(() => turnTo([1]), 250);
  };

  /** @param {string} value */
  function filter(value) {
    tag = value;
    for (const button of buttons) button.ariaPressed = String(button.value === tag);
    return turnTo([1]);
  }

  /** @param {number[]} pages where each page so far starts */
  function turnTo(pages) {
    starts = pages;
    turning = true;
    return draw();
  }

  function draw() {
    return attempt(async () => {
      const turn = ++asked;
      const page = await source.rows(starts[starts.length - 1], tag, search.value);
      if (turn !== asked) return;
      turning = false;
      following = page.next;
      previous.disabled = starts.length === 1;
      next.disabled = following === 0;
      const before = (starts.length - 1) * shape.page;
      const last = before + page.rows.length;
      status.textContent = page.rows.length === 0 ? "No scenario matches." : `${before + 1} to ${last}${following ? ", and more" : ` of ${last}`}`;
      // Drawing the same rows again would take the focus from whoever is moving through them.
      if (drawn === JSON.stringify(page.rows)) return;
      drawn = JSON.stringify(page.rows);
      body.replaceChildren(...page.rows.map((row, position) => line(row, () => open(page.rows, position))));
    });
  }

  filter("");
  return draw;
}

/** @param {Row} row @param {() => void} onclick */
function line(row, onclick) {
  const excerpt = (/** @type {string} */ text) => make("div", { className: "excerpt quiet" }, text);
  return make(
    "tr",
    { onclick },
    make("th", { scope: "row" }, make("button", { className: "link", ariaLabel: `Scenario ${row.id}` }, row.id), excerpt(row.input)),
    ...row.cells.map((cell) => make("td", {}, ...marks(cell), excerpt(cell.output))),
  );
}

/** @param {Cell} cell */
function marks(cell) {
  const counts = Object.entries(cell.counts);
  return counts.map(([state, count]) => mark(state, counts.length === 1 && count === 1 ? state : `${count} ${state}`));
}
