/**
 * Draws the page of scenarios that the address names, and gives the function that reads it again.
 * @param {Source} source @param {Shape} shape
 * @param {boolean} stopped whether trials that have started are no longer running
 */
function grid(source, shape, stopped) {
  let wanted = "";
  let reading = Promise.resolve(/** @type {Rows} */ ({ rows: [], page: 1, total: 0 }));
  let drawn = "";
  let moves = Promise.resolve();
  const body = make("tbody", {});
  const status = make("span", { className: "quiet grow", role: "status" });
  const previous = make("button", { onclick: () => inOrder((page) => turnTo(page.page - 1)), disabled: true }, "Previous page");
  const next = make("button", { onclick: () => inOrder((page) => turnTo(page.page + 1)), disabled: true }, "Next page");
  const head = make("tr", {}, ...["scenario", ...shape.columns].map((name) => make("th", { scope: "col" }, name)));
  const show = scenarioDialog(source, shape, (direction) => inOrder((page) => move(page, direction)));
  byId("grid").append(
    ...filterControls(shape),
    make("div", { className: "scroll" }, make("table", { className: "grid" }, make("thead", {}, head), body)),
    make("div", { className: "controls" }, status, previous, next),
  );

  /** Each press waits for the page that the one before asked for. @param {(page: Rows) => unknown} work */
  function inOrder(work) {
    moves = moves.then(() => attempt(async () => void (await work(await reading))));
  }

  /** @param {number} page */
  function turnTo(page) {
    address.set({ page: page > 1 ? String(page) : "" });
  }

  /** Opens the scenario before or after the open one, on this page or on its neighbour. @param {Rows} page @param {number} direction */
  async function move(page, direction) {
    const beyond = (/** @type {Rows} */ among) => among.rows.filter((row) => direction * (row.ordinal - Number(address.get("open"))) > 0).at(direction > 0 ? 0 : -1);
    const found = beyond(page) ? page : await source.rows(currentFilter(), page.page + direction);
    const row = beyond(found);
    if (row) address.set({ page: found.page > 1 ? String(found.page) : "", open: String(row.ordinal), repetition: "" }, "replaceState");
  }

  /** @param {Rows} page */
  function draw(page) {
    const before = (page.page - 1) * shape.page;
    const last = before + page.rows.length;
    previous.disabled = page.page === 1;
    next.disabled = last === page.total;
    status.textContent = page.total === 0 ? "No scenario matches." : `${figure(before + 1)} to ${figure(last)} of ${figure(page.total)}`;
    // Drawing the same rows again would take the focus from whoever is moving through them.
    const content = address.get("criterion") + JSON.stringify(page.rows);
    if (drawn !== content) body.replaceChildren(...page.rows.map(line));
    drawn = content;
  }

  /** @param {Row} row */
  function line(row) {
    const excerpt = (/** @type {string} */ text) => make("div", { className: "excerpt quiet", dir: "auto" }, text);
    const name = make("button", { className: "link", ariaLabel: `Scenario ${row.id}` }, row.id);
    return make(
      "tr",
      { onclick: () => address.set({ open: String(row.ordinal), repetition: "" }) },
      make("th", { scope: "row" }, name, ...(row.note ? [make("span", { className: "note" }, row.note)] : []), excerpt(row.input)),
      ...viewOf(row).cells.map((cell, index) =>
        make("td", {}, make("span", { className: "arm" }, shape.columns[index]), ...marks(cell), excerpt(row.outputs[index])),
      ),
    );
  }

  /** @param {Cell} cell */
  function marks(cell) {
    const counts = Object.entries(cell.counts).map(([state, count]) => /** @type {const} */ ([stopped && state === "running" ? "interrupted" : state, count]));
    const values = Object.entries(cell.values);
    const words = (/** @type {string} */ state) => (state === "unneeded" ? "not needed" : state);
    return [
      ...counts.filter(([state]) => state !== "measured").map(([state, count]) => mark(state, counts.length === 1 && count === 1 ? words(state) : `${count} ${words(state)}`)),
      ...values.map(([criterion, mean]) => make("span", { className: "mark measured" }, make("span", { className: "quiet" }, `${criterion} `), figure(mean))),
    ];
  }

  /** @param {boolean} anew whether to read the rows even if the address asks for the same ones */
  function follow(anew) {
    return attempt(async () => {
      const page = Number(address.get("page")) || 1;
      const asked = JSON.stringify([currentFilter(), page]);
      if (anew || asked !== wanted) reading = source.rows(currentFilter(), page);
      wanted = asked;
      const mine = reading;
      const rows = await mine;
      if (mine !== reading) return;
      draw(rows);
      await show(rows);
    });
  }

  address.watch(() => follow(false));
  follow(true).then(() => {
    if (location.hash && scrollY === 0) byId("scenarios").scrollIntoView();
  });
  return () => follow(true);
}
