/** The blind labelling screen. @param {Query} about @param {ItemScreen} first */
function labelling(about, first) {
  let screen = first;
  let busy = false;
  let queue = Promise.resolve();
  const status = make("h2", { role: "status" });
  const progress = make("progress", { ariaLabel: "Labelled items" });
  const parts = make("div", {});
  const reason = make("input", { className: "grow", placeholder: "Reason for this item, if you like; then Enter", ariaLabel: "Reason", maxLength: 2000 });
  const hint = (/** @type {string} */ key) => make("kbd", { ariaHidden: "true" }, key);
  const verdicts = [["achieved", "y"], ["unsuccessful", "n"], ["unknown", "u"]].map(([verdict, key]) =>
    make("button", { value: verdict, name: key, onclick: choose, onkeydown: ignoreHeld }, `${SIGNS[verdict]} ${verdict}`, hint(key)),
  );
  const score = make("input", { type: "number", step: "any", ariaLabel: "Score" });
  score.onkeydown = (event) => {
    if (event.key === "Enter" && !event.repeat && score.value !== "") give(String(score.valueAsNumber));
  };
  const previous = make("button", { name: "arrowleft", onclick: () => move(-1) }, "Back", hint("←"));
  const next = make("button", { name: "arrowright", onclick: () => move(1) }, "Skip", hint("→"));
  const finish = make("button", { onclick: () => alone(grade) }, "Make a grading of these labels");
  const keys = [...verdicts, previous, next];
  byId("desk").append(status, progress, make("div", { className: "controls keys" }, score, ...keys, reason), parts, finish);

  const unsent = () => `reason ${about.labeler} ${screen.item}`;
  reason.oninput = () => sessionStorage.setItem(unsent(), reason.value);
  reason.onblur = () => inTurn(keepReason);
  reason.onkeydown = (event) => {
    if (event.key === "Enter" || event.key === "Escape") reason.blur();
  };
  document.addEventListener("keydown", (event) => {
    // A key that is held down would label items that nobody has read.
    if (!isShortcut(event) || event.repeat) return;
    keys.find((button) => !button.hidden && button.name === event.key.toLowerCase())?.click();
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

  /** A button that kept the focus after the mouse would be pressed by the Space that is meant to scroll. @param {MouseEvent} event */
  function choose(event) {
    const button = /** @type {HTMLButtonElement} */ (event.currentTarget);
    if (event.detail > 0) button.blur();
    return give(button.value);
  }

  /** A button is pressed again and again while Enter is held. @param {KeyboardEvent} event */
  function ignoreHeld(event) {
    if (event.repeat && event.key === "Enter") event.preventDefault();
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
    });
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

  /** @param {ItemScreen} shown */
  function show(shown) {
    screen = shown;
    const done = screen.labelled === screen.total ? "All are labelled." : `${screen.labelled} labelled.`;
    status.textContent = `Item ${screen.position} of ${screen.total}. ${done}`;
    progress.max = screen.total;
    progress.value = screen.labelled;
    parts.replaceChildren(...screen.parts.map(labelled));
    reason.value = sessionStorage.getItem(unsent()) ?? screen.reason;
    for (const button of verdicts) button.ariaPressed = String(button.value === screen.verdict);
    // A rating takes the place of achieved and unsuccessful.
    score.hidden = screen.scale === null;
    verdicts[0].hidden = verdicts[1].hidden = !score.hidden;
    score.placeholder = `${screen.scale?.join(" to ")}, then Enter`;
    score.value = Number.isNaN(parseFloat(screen.verdict)) ? "" : String(Number(screen.verdict));
    if (!score.hidden) score.focus();
    previous.disabled = screen.position === 1;
    next.disabled = screen.position === screen.total;
    finish.disabled = screen.labelled === 0;
    scrollTo(0, 0);
  }

  show(first);
}
