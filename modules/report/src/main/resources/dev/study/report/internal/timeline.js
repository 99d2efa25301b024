const STEPS_AT_ONCE = 1000;

/** @type {Record<string, string>} */
const STEP_NOUNS = { model: "model call", tool: "tool call", resend: "resend", evidence: "evidence row" };

/** @param {number} millis */
function duration(millis) {
  return millis < 1 ? "<1 ms" : millis < 999.5 ? `${Math.round(millis)} ms` : `${(millis / 1000).toFixed(1)} s`;
}

/** What a trial did: a line for each step, which opens on its messages. @param {Card} card @param {Source} source */
function timeline(card, source) {
  const { steps } = card;
  const end = steps.reduce((latest, step) => Math.max(latest, step.start + (step.duration ?? 0)), 1);
  const tokens = steps.reduce((sum, step) => sum + (step.tokensIn ?? 0) + (step.tokensOut ?? 0), 0);
  const totals = Object.entries(STEP_NOUNS).flatMap(([kind, noun]) => {
    const count = steps.filter((step) => step.kind === kind).length;
    return count === 0 ? [] : [counted(count, noun)];
  });
  const list = make("div", { className: "steps" });
  const more = make("button", { onclick: extend }, "Show more steps");

  function extend() {
    const from = list.childElementCount;
    list.append(...steps.slice(from, from + STEPS_AT_ONCE).map((step, index) => line(step, from + index + 1)));
    more.hidden = list.childElementCount === steps.length;
  }

  /** @param {Step} step @param {number} number */
  function line(step, number) {
    const bar = make("span", {});
    bar.style.left = `${(100 * step.start) / end}%`;
    bar.style.width = `${(100 * (step.duration ?? 0)) / end}%`;
    const figures = [
      step.tokensIn === undefined ? "" : `${figure(step.tokensIn)} in, ${figure(step.tokensOut ?? 0)} out`,
      step.duration === undefined ? "" : duration(step.duration),
    ];
    const summary = make(
      "summary",
      {},
      make("span", { className: "number" }, String(number)),
      make("span", { className: "what" }, make("span", { className: "kind" }, step.kind + (step.failed ? " ✗" : "")), make("b", {}, step.title), make("bdi", {}, step.preview)),
      make("span", { className: "quiet" }, figures.filter(Boolean).join(" · ")),
      make("span", { className: "span", title: `at ${duration(step.start)}` }, bar),
    );
    const element = disclosure(`${card.name} step ${number}`, summary, () => stepParts(card, number, source));
    element.className = `step ${step.kind}${step.failed ? " failed" : ""}`;
    return element;
  }

  extend();
  const heading = `Timeline: ${[...totals, ...(tokens ? [counted(tokens, "token")] : [])].join(", ")}`;
  return make("div", { className: "transcript" }, make("div", { className: "label" }, heading), list, more);
}

/** @param {Card} card @param {number} number @param {Source} source */
async function stepParts(card, number, source) {
  const parts = card.steps[number - 1].parts ?? (await source.parts(card, number));
  return parts.length > 0 ? parts.map(labelled) : [make("p", { className: "quiet" }, "Nothing more is recorded of it.")];
}

/**
 * Something that opens, and is filled only then.
 * @param {string} key finds it again when what it lies in is drawn anew
 * @param {HTMLElement} summary @param {() => Promise<Node[]> | Node[]} content
 */
function disclosure(key, summary, content) {
  const element = make("details", {}, summary);
  element.dataset.key = key;
  element.ontoggle = async () => {
    element.ontoggle = null;
    element.append(...(await Promise.resolve(content()).catch((error) => [failure(error)])));
  };
  return element;
}

/** @param {Error} error */
function failure(error) {
  return make("pre", { role: "alert" }, error.message);
}
