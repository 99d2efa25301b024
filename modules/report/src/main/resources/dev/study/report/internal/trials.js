/** One trial: its outputs, its judgments with the rows that they cite, and its transcript. @param {Card} card */
function trialCard(card) {
  const article = make(
    "article",
    {},
    make("h3", {}, card.arm),
    make("p", { className: "quiet" }, `${card.trial} · ${card.outcome}`),
    ...card.outputs.map(labelled),
    ...card.judgments.map((ruling) => judgment(ruling, card.steps)),
  );
  if (card.steps.length > 0) {
    article.append(make("details", { className: "transcript" }, make("summary", {}, "Transcript and evidence"), ...card.steps.map(labelled)));
  }
  return article;
}

/** @param {Ruling} ruling @param {Step[]} steps */
function judgment(ruling, steps) {
  // The attempt is the output just above.
  const references = ruling.references.filter((reference) => !reference.endsWith("/attempt"));
  const cited = references.map((reference) => {
    const rows = steps.filter((step) => step.reference === reference);
    return rows.length === 0
      ? make("div", { className: "quiet" }, `Cites ${reference}`)
      : make("details", { className: "cited" }, make("summary", {}, `Cites ${reference}`), ...rows.map(labelled));
  });
  return make(
    "div",
    { className: "judgment" },
    make("b", {}, `${ruling.criterion}: `),
    mark(ruling.verdict, ruling.verdict),
    make("span", { className: "quiet" }, ` ${ruling.detail}`),
    make("div", { className: "reason" }, ruling.reason),
    ...cited,
  );
}

/**
 * The dialog that sets a scenario's arms side by side. It gives the function that opens it on one of some rows.
 * @param {Source} source
 */
function sideBySide(source) {
  /** @type {Row[]} */
  let rows = [];
  let index = 0;
  let asked = 0;
  const title = make("h2", { className: "grow", id: "scenario-title" });
  const repetition = make("input", { type: "number", min: "1", required: true });
  const repetitions = make("label", {}, "Repetition ", repetition);
  const previous = make("button", { onclick: () => show(index - 1, 1) }, "Previous", make("kbd", { ariaHidden: "true" }, "←"));
  const next = make("button", { onclick: () => show(index + 1, 1) }, "Next", make("kbd", { ariaHidden: "true" }, "→"));
  const close = make("button", { onclick: () => dialog.close(), autofocus: true }, "Close");
  const body = make("div", {});
  const dialog = make("dialog", {}, make("div", { className: "controls" }, title, repetitions, previous, next, close), body);
  dialog.setAttribute("aria-labelledby", title.id);
  document.body.append(dialog);

  repetition.onchange = () => repetition.reportValidity() && show(index, repetition.valueAsNumber);
  document.addEventListener("keydown", (event) => {
    if (!dialog.open || !isShortcut(event)) return;
    if (event.key === "ArrowLeft") previous.click();
    if (event.key === "ArrowRight") next.click();
  });

  /** @param {number} position @param {number} nth */
  async function show(position, nth) {
    const turn = ++asked;
    const row = rows[position];
    /** @type {Node[]} */
    const content = await source.trials(row.ordinal, nth).then(
      (trials) => [...trials.inputs.map(labelled), make("div", { className: "columns" }, ...trials.cards.map(trialCard))],
      (/** @type {Error} */ error) => [make("pre", { role: "alert" }, error.message)],
    );
    if (turn !== asked) return;
    index = position;
    title.textContent = printable(`Scenario ${row.id}`);
    repetition.max = String(source.repetitions(row.ordinal));
    repetition.value = String(nth);
    repetitions.hidden = repetition.max === "1";
    previous.disabled = index === 0;
    next.disabled = index === rows.length - 1;
    body.replaceChildren(...content);
    if (!dialog.open) dialog.showModal();
  }

  return (/** @type {Row[]} */ among, /** @type {number} */ position) => {
    rows = among;
    return show(position, 1);
  };
}
