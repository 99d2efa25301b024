/** The blind labelling screen. @param {Query} about @param {ItemScreen} first */
function labelling(about, first) {
  const LEAST_READING_MS = 400;
  let screen = first;
  let readableAt = 0;
  let busy = false;
  let queue = Promise.resolve();
  const status = make("h2", { className: "grow", role: "status" });
  const progress = make("progress", { ariaLabel: "Labelled items" });
  const guide = make("div", { className: "guide" });
  const turns = make("div", { className: "turns", tabIndex: 0, role: "group", ariaLabel: "The conversation so far" });
  const output = make("div", { className: "output", tabIndex: -1 });
  const item = make("div", { className: "item" }, make("aside", {}, guide, turns), output);
  const done = make("p", { className: "notice" }, "Every item has a label. Make a grading of them, or go back to change one.");
  const reason = make("input", { className: "grow", placeholder: "Reason, if you like; then Enter", ariaLabel: "Reason", maxLength: 2000, dir: "auto" });
  const verdicts = [["achieved", "y"], ["unsuccessful", "n"], ["unknown", "u"]].map(([verdict, key]) =>
    make("button", { value: verdict, name: key, onclick: firstClick(() => give(verdict)) }, `${SIGNS[verdict]} ${verdict}`, hint(key)),
  );
  const score = make("input", { type: "number", step: "any", ariaLabel: "Score" });
  score.onkeydown = (event) => {
    if (event.key === "Enter" && !event.repeat && score.value !== "") give(String(score.valueAsNumber));
  };
  const previous = make("button", { name: "arrowleft", onclick: () => move(-1) }, "Back", hint("←"));
  const next = make("button", { name: "arrowright", onclick: () => move(1) }, "Skip", hint("→"));
  const finish = make("button", { onclick: () => alone(grade) }, "Make a grading of these labels");
  const remove = make("button", { name: "x", onclick: firstClick(() => alone(unlabel)) }, "Remove label", hint("x"));
  const keys = [previous, next, ...verdicts, remove];
  const heading = make("div", { className: "controls" }, status, formSwitch(["Formatted", "Raw"]), finish);
  // Back and Skip come before whatever appears and disappears, so that nothing else slides under a pointer that clicks them again.
  const bar = make("div", { className: "controls keys" }, previous, next, make("span", { className: "together" }, score, ...verdicts), remove, reason);
  byId("desk").append(heading, progress, bar, item, done);
  address.watch(drawItem);

  const unsent = () => `reason ${about.labeler} ${screen.item?.id}`;
  reason.oninput = () => sessionStorage.setItem(unsent(), reason.value);
  reason.onblur = () => inTurn(keepReason);
  reason.onkeydown = (event) => {
    if (event.key === "Enter" || event.key === "Escape") output.focus({ preventScroll: true });
  };
  document.addEventListener("keydown", (event) => {
    // A key that is held down would label items that nobody has read.
    if (!isShortcut(event) || event.repeat) return;
    if (!score.hidden && /^[-.\d]$/.test(event.key)) score.select();
    const pressed = keys.find((button) => !button.hidden && button.name === event.key.toLowerCase());
    // So would a second press, just after the first has brought the next item.
    if (pressed && (!verdicts.includes(pressed) || performance.now() >= readableAt)) pressed.click();
  });

  /** A key that comes before the next item is shown is not about that item. @param {() => Promise<void>} work */
  async function alone(work) {
    if (busy) return;
    busy = true;
    await inTurn(work);
    busy = false;
  }

  /** A click that takes the focus from the reason waits until that is saved. @param {() => Promise<void>} work */
  function inTurn(work) {
    queue = queue.then(() => attempt(work));
    return queue;
  }

  /** The second click of a double click is not about the item that the first one brought. @param {() => unknown} work */
  function firstClick(work) {
    return (/** @type {MouseEvent} */ event) => (event.detail < 2 ? work() : output.focus({ preventScroll: true }));
  }

  /** Adds the reason to the item's label. Without a label it waits for the verdict. */
  async function keepReason() {
    const typed = reason.value;
    if (screen.verdict === "" || typed === screen.reason) return;
    await ask("POST", "api/label", { ...about, position: String(screen.position), verdict: screen.verdict, reason: typed });
    screen.reason = typed;
    if (reason.value === typed) sessionStorage.removeItem(unsent());
  }

  /** @param {string} verdict */
  function give(verdict) {
    return alone(async () => {
      /** @type {ItemScreen} */
      const after = await ask("POST", "api/label", { ...about, position: String(screen.position), verdict, reason: reason.value });
      sessionStorage.removeItem(unsent());
      show(after);
      readableAt = performance.now() + LEAST_READING_MS;
    });
  }

  async function unlabel() {
    sessionStorage.removeItem(unsent());
    show(await ask("POST", "api/unlabel", { ...about, position: String(screen.position) }));
  }

  /** @param {number} step */
  function move(step) {
    return alone(async () => {
      await keepReason();
      show(await ask("GET", "api/item", { ...about, position: String(screen.position + step) }));
    });
  }

  async function grade() {
    await keepReason();
    /** @type {string} */
    const grading = await ask("POST", "api/finish", about);
    location.assign(`result?${new URLSearchParams({ id: about.id, grading })}`);
  }

  function drawItem() {
    guide.replaceChildren(...(screen.item?.guide ?? []).map(labelled));
    turns.replaceChildren(...(screen.item?.turns ?? []).map(labelled));
    output.replaceChildren(...(screen.item ? [labelled(screen.item.output)] : []));
    guide.scrollTop = 0;
    // The start of the input that the output answers.
    turns.scrollTop = /** @type {HTMLElement | null} */ (turns.lastElementChild)?.offsetTop ?? 0;
  }

  /** @param {ItemScreen} shown */
  function show(shown) {
    screen = shown;
    const scale = screen.item?.scale;
    const count = screen.labelled === screen.total ? "All are labelled." : `${screen.labelled} labelled.`;
    status.textContent = screen.item ? `Item ${screen.position} of ${screen.total}. ${count}` : count;
    progress.max = screen.total;
    progress.value = screen.labelled;
    // Past the last item there is nothing that one more key could label.
    for (const part of [item, reason, next, ...verdicts]) part.hidden = !screen.item;
    done.hidden = !item.hidden;
    drawItem();
    reason.value = sessionStorage.getItem(unsent()) ?? screen.reason;
    for (const button of verdicts) button.ariaPressed = String(button.value === screen.verdict);
    // A rating takes the place of achieved and unsuccessful.
    score.hidden = !scale;
    if (scale) verdicts[0].hidden = verdicts[1].hidden = true;
    score.placeholder = `${scale?.join(" to ")}, then Enter`;
    score.value = Number.isNaN(parseFloat(screen.verdict)) ? "" : String(Number(screen.verdict));
    remove.hidden = screen.verdict === "";
    previous.disabled = screen.position === 1;
    next.disabled = screen.position === screen.total && screen.labelled < screen.total;
    finish.classList.toggle("primary", !screen.item);
    // The keys that scroll then scroll the output, and neither Space nor a held Enter presses a button again.
    output.focus({ preventScroll: true });
    scrollTo(0, 0);
  }

  show(first);
}
