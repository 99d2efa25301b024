/**
 * The dialog that shows the scenario which the address names.
 * @param {Source} source @param {Shape} shape
 * @param {(direction: number) => void} move goes to the previous or the next scenario
 */
function scenarioDialog(source, shape, move) {
  let asked = 0;
  let drawn = { place: "", content: "" };
  const title = make("h2", { className: "grow", id: "scenario-title" });
  const repetition = make("select", { ariaLabel: "Repetition", onchange: () => address.set({ repetition: repetition.value }, "replaceState") });
  const forms = formSwitch([...(shape.kind === "changes" ? ["Differences"] : []), "Formatted", "Raw"]);
  const previous = make("button", { onclick: () => move(-1) }, "Previous", hint("←"));
  const next = make("button", { onclick: () => move(1) }, "Next", hint("→"));
  const close = make("button", { onclick: leave }, "Close", hint("Esc"));
  const body = make("div", { className: "body", tabIndex: 0, autofocus: true });
  const dialog = make("dialog", {}, make("div", { className: "controls" }, title, repetition, forms, make("span", { className: "together" }, previous, next, close)), body);
  dialog.setAttribute("aria-labelledby", title.id);
  dialog.oncancel = leave;
  document.body.append(dialog);
  document.addEventListener("keydown", (event) => {
    if (!dialog.open || !isShortcut(event)) return;
    if (event.key === "ArrowLeft") previous.click();
    if (event.key === "ArrowRight") next.click();
  });

  function leave() {
    address.set({ open: "", repetition: "" });
  }

  /** The repetition that the address names, or else the first that shows what the reader looks for. @param {Row} row @param {number[]} held */
  function chosenRepetition(row, held) {
    const { tags } = viewOf(row);
    const failed = address.get("failure") === "any" ? Object.values(row.failures)[0] : row.failures[address.get("failure")];
    const telling = [address.get("tag"), "regressed", "improved", "disagree", "unsuccessful", "failed", "unknown", "running"].map((tag) => tags[tag]);
    return [Number(address.get("repetition")), failed, ...telling].find((nth) => held.includes(nth)) ?? held[0];
  }

  /** Whatever was open stays so, and in its place, when the same trials are drawn again. @param {string} place @param {Detail} detail */
  function draw(place, detail) {
    const content = address.get("form") + JSON.stringify(detail);
    const same = place === drawn.place;
    if (same && content === drawn.content) return;
    drawn = { place, content };
    const opened = new Set([...body.querySelectorAll("details")].filter((each) => same && each.open).map((each) => each.dataset.key));
    const top = same ? body.scrollTop : 0;
    body.replaceChildren(...trialsOf(detail, source));
    for (const each of body.querySelectorAll("details")) each.open = opened.has(each.dataset.key);
    body.scrollTop = top;
  }

  /** @param {Rows} page the grid's, which says where the scenario stands among the others */
  return async function show(page) {
    const turn = ++asked;
    const scenario = Number(address.get("open"));
    if (!scenario) return dialog.close();
    const index = page.rows.findIndex((row) => row.ordinal === scenario);
    const row = page.rows[index] ?? (await source.row(scenario));
    const held = source.repetitions(scenario);
    const nth = chosenRepetition(row, held);
    const detail = await source.detail(scenario, nth).catch((/** @type {Error} */ error) => error);
    if (turn !== asked) return;
    const position = (page.page - 1) * shape.page + index + 1;
    title.replaceChildren("Scenario ", make("bdi", {}, row.id), make("span", { className: "quiet" }, index < 0 ? "" : ` ${figure(position)} of ${figure(page.total)}`));
    const { differing } = viewOf(row);
    const options = held.map((each) => make("option", { value: String(each) }, `Repetition ${each}${differing.includes(each) ? ": differs" : ""}`));
    if (repetition.textContent !== options.map((option) => option.text).join("")) repetition.replaceChildren(...options);
    repetition.value = String(nth);
    repetition.hidden = shape.repetitions === 1;
    previous.disabled = index >= 0 && position === 1;
    next.disabled = index >= 0 && position === page.total;
    if (!dialog.open) dialog.showModal();
    if (detail instanceof Error) {
      drawn = { place: "", content: "" };
      body.replaceChildren(failure(detail));
    } else {
      draw(`${scenario} ${nth}`, detail);
    }
  };
}
