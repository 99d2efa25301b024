const CITED_AT_ONCE = 3;

/** A scenario's trials: turn by turn, each with its answers and their verdicts. @param {Detail} detail @param {Source} source */
function trialsOf(detail, source) {
  const { cards } = detail;
  const turns = Math.max(...cards.map((card) => card.turns.length));
  /** @param {(card: Card) => Node[]} content */
  const columns = (content) => make("div", { className: "columns" }, ...cards.map((card) => make("article", {}, make("h3", {}, card.name), ...content(card))));
  /** @param {Card} card */
  const outcome = (card) => make("p", { className: "quiet" }, `${card.trial} · ${card.outcome}`);
  /** @param {Card} card */
  const work = (card) => [...(card.failure ? [labelled(card.failure)] : []), ...(card.files.length ? [fileList(card)] : []), ...(card.steps.length ? [timeline(card, source)] : [])];

  /** @param {number} index */
  function turn(index) {
    const asked = cards.flatMap((card) => card.turns[index] ?? []);
    // A simulated user says something else to each arm.
    const shared = asked.every((each) => each.input.text === asked[0].input.text);
    const answers = columns((card) => {
      const own = card.turns[index];
      if (!own) return [make("p", { className: "quiet" }, "The conversation had ended.")];
      const texts = [shared ? null : own.input, own.output, own.failure].flatMap((text) => (text ? [labelled(text)] : []));
      const answer = [...texts, ...own.judgments.map((ruling) => judgment(ruling, card, source))];
      return turns > 1 ? answer : [outcome(card), ...answer, ...work(card)];
    });
    const heading = turns > 1 ? [make("h3", { className: "turn-title" }, `Turn ${index + 1} of ${turns}`, make("span", { className: "quiet" }, ` ${asked[0].goal}`))] : [];
    return make("div", { className: "turn" }, ...heading, ...(shared ? [labelled(asked[0].input)] : []), answers);
  }

  const drawn = Array.from({ length: turns }, (_, index) => turn(index));
  const fields = Object.entries(detail.fields).flatMap(([name, values]) => [make("dt", {}, name), make("dd", {}, values.join(", "))]);
  return [
    ...(fields.length ? [disclosure("fields", make("summary", { className: "quiet" }, "The dataset's row"), () => [make("dl", {}, ...fields)])] : []),
    ...(turns > 1 ? [overview(cards, drawn)] : []),
    ...drawn,
    ...(turns > 1 ? [make("h3", { className: "turn-title" }, "The whole trial"), columns((card) => [outcome(card), ...work(card)])] : []),
  ];
}

/** How each turn of a conversation went, with a way to it. @param {Card[]} cards @param {HTMLElement[]} turns */
function overview(cards, turns) {
  /** @param {Turn | undefined} turn */
  function sign(turn) {
    const states = [...(turn?.judgments ?? []).map((ruling) => ruling.verdict), turn?.failure ? "failed" : ""];
    const worst = ["unsuccessful", "unknown", "failed", "achieved"].find((state) => states.includes(state));
    return worst ? make("span", { className: `mark ${worst}`, role: "img", ariaLabel: worst }, SIGNS[worst]) : "";
  }
  const links = turns.map((turn, index) => make("th", { scope: "col" }, make("button", { className: "link", onclick: () => turn.scrollIntoView() }, String(index + 1))));
  const rows = cards.map((card) => make("tr", {}, make("th", { scope: "row" }, card.name), ...turns.map((_, index) => make("td", {}, sign(card.turns[index])))));
  const head = make("thead", {}, make("tr", {}, make("th", { scope: "row" }, "turn"), ...links));
  return make("div", { className: "scroll" }, make("table", { className: "overview" }, head, make("tbody", {}, ...rows)));
}

/** @param {Ruling} ruling @param {Card} card @param {Source} source */
function judgment(ruling, card, source) {
  // The attempt is the output just above.
  const references = ruling.references.filter((reference) => !reference.endsWith("/attempt"));
  const cited = references.map((reference) => {
    const number = card.steps.findIndex((step) => step.reference === reference) + 1;
    if (number === 0) return make("div", { className: "quiet" }, `Cites ${reference}`);
    const summary = make("summary", {}, `Cites step ${number}: ${card.steps[number - 1].title}`);
    return make("div", { className: "cited" }, disclosure(`${card.name} ${ruling.criterion} ${reference}`, summary, () => stepParts(card, number, source)));
  });
  const score = ruling.score === null ? "" : figure(ruling.score);
  return make(
    "div",
    { className: "judgment" },
    make("b", {}, `${ruling.criterion}: `),
    ruling.verdict === "measured" ? make("b", {}, score) : mark(ruling.verdict, ruling.verdict + (score && `, ${score}`)),
    make("span", { className: "quiet" }, ` ${ruling.detail}`),
    make("div", { className: "reason" }, ...withQuotations(ruling.reason)),
    ...(cited.length > CITED_AT_ONCE ? [make("details", { className: "cited" }, make("summary", {}, `Cites ${cited.length} rows`), ...cited)] : cited),
  );
}

/** The files that a trial left or changed. @param {Card} card */
function fileList(card) {
  const files = card.files.map((file) => {
    const line = [make("span", { className: "kind" }, file.change), make("code", {}, file.path)];
    if (file.blob === null) return make("div", { className: `file ${file.change.split(" ")[0]}` }, ...line);
    const summary = make("summary", {}, ...line, make("span", { className: "quiet" }, ` ${counted(file.bytes, "byte")}`));
    const content = () => [file.text === null ? make("p", { className: "quiet" }, `It is in the result, as blobs/${file.blob}`) : make("pre", {}, file.text)];
    return make("div", { className: `file ${file.change}` }, disclosure(`${card.name} file ${file.path}`, summary, content));
  });
  return make("div", { className: "files" }, make("div", { className: "label" }, "Files"), ...files);
}
