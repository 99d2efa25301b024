/** The scenarios that a report file holds, filtered by the rules of the viewer's GridFilter. @param {Held[]} held @param {Shape} shape @returns {Source} */
function heldSource(held, shape) {
  const byOrdinal = new Map(held.map((each) => [each.row.ordinal, each]));
  // Study's own words at the end of a text that was cut are not searched.
  const cutMark = /\.\.\.\n\[cut here; study show has all [\d,]+ characters\]$/;
  const folded = (/** @type {string} */ text) => text.replace(cutMark, "").trim().toLowerCase();
  const texts = (/** @type {Detail} */ detail) => [
    detail.id,
    ...detail.cards.map((card) => card.failure?.text ?? ""),
    ...detail.cards.flatMap((card) => card.turns).flatMap((turn) => [turn.input, turn.output, turn.failure].map((shown) => shown?.text ?? "")),
  ];

  /** @param {number} scenario */
  function find(scenario) {
    const found = byOrdinal.get(scenario);
    if (!found) throw new Error("This file does not hold that scenario; study view has them all.");
    return found;
  }

  /** @param {Held} scenario @param {Query} filter */
  function passes({ row, repetitions }, { tag, criterion, failure, field, match, value, text }) {
    const view = row.views[criterion];
    const fits = (/** @type {string} */ each) => (match === "contains" ? folded(each).includes(folded(value)) : folded(each) === folded(value));
    return (
      view !== undefined &&
      (!tag || tag in view.tags) &&
      (!failure || (failure === "any" ? Object.keys(row.failures).length > 0 : failure in row.failures)) &&
      (!field || !folded(value) || (repetitions[0].fields[field] ?? []).some(fits)) &&
      (!text || repetitions.flatMap(texts).some((each) => folded(each).includes(folded(text))))
    );
  }

  return {
    async rows(filter, asked) {
      const rows = held.filter((each) => passes(each, filter)).map(({ row }) => row);
      const page = Math.max(1, Math.min(asked, Math.ceil(rows.length / shape.page)));
      return { rows: rows.slice((page - 1) * shape.page, page * shape.page), page, total: rows.length };
    },
    row: async (scenario) => find(scenario).row,
    repetitions: (scenario) => find(scenario).repetitions.map((detail) => detail.repetition).sort((a, b) => a - b),
    detail: async (scenario, repetition) => find(scenario).repetitions.filter((detail) => detail.repetition === repetition)[0],
    parts: async () => [{ label: "left out", text: "This file had no room for it; study view has every step." }],
  };
}

/** The scenarios that the viewer reads from disk. @param {Query} about @param {Shape} shape @returns {Source} */
function servedSource(about, shape) {
  return {
    rows: (filter, page) => ask("GET", "api/rows", { ...about, ...filter, page: String(page) }),
    row: (scenario) => ask("GET", "api/row", { ...about, scenario: String(scenario) }),
    repetitions: () => Array.from({ length: shape.repetitions }, (_, index) => index + 1),
    detail: (scenario, repetition) => ask("GET", "api/trials", { ...about, scenario: String(scenario), repetition: String(repetition) }),
    parts: (card, step) => ask("GET", "api/step", { id: card.result, trial: card.trial, step: String(step) }),
  };
}
