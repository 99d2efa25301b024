/** The only elements that a text is laid out with. None of them runs or loads anything. */
const TEXT_TAGS = new Set("div p span h4 blockquote ul ol li hr br em strong code pre del ins table thead tbody tr td".split(" "));

/** Those whose first letter says whether they run from the right. */
const DIRECTED_TAGS = new Set("p h4 blockquote ul ol table".split(" "));

/** @param {Markup | string} markup @returns {Node | string} */
function build(markup) {
  if (typeof markup === "string") return printable(markup);
  const element = document.createElement(TEXT_TAGS.has(markup.tag) ? markup.tag : "span");
  for (const child of markup.children) element.append(build(child));
  // An item's paragraph takes the direction of its list, which would otherwise find no letter of its own.
  if (markup.tag === "li" || markup.tag === "blockquote") element.querySelector(":scope > p")?.removeAttribute("dir");
  if (DIRECTED_TAGS.has(markup.tag)) element.dir = "auto";
  if (!markup.note) return element;
  if (element instanceof HTMLOListElement) element.start = Number(markup.note);
  else if (markup.tag === "pre") element.dataset.language = printable(markup.note);
  else element.append(" ", make("bdi", { className: "quiet" }, `(${markup.note})`));
  return element;
}

/** A text under its label, in the form that the reader has chosen. @param {ShownText} shown */
function labelled(shown) {
  const form = address.get("form");
  const markup = form === "raw" ? undefined : form === "formatted" ? shown.formatted : (shown.differences ?? shown.formatted);
  const kind = form === "raw" ? "raw" : !markup ? "plain" : markup === shown.differences ? "differences" : "formatted";
  const body = shown.text === "" ? make("i", { className: "quiet" }, "empty") : build(markup ?? shown.text);
  return make("div", { className: "part" }, make("div", { className: "label" }, shown.label), make("div", { className: `text ${kind}` }, body));
}

/** The buttons that switch every text between its forms. The first is the default. @param {string[]} forms */
function formSwitch(forms) {
  const buttons = forms.map((name, index) => {
    const value = index === 0 ? "" : name.toLowerCase();
    return make("button", { value, onclick: () => address.set({ form: value }, "replaceState") }, name);
  });
  const show = () => buttons.forEach((button) => (button.ariaPressed = String(button.value === address.get("form"))));
  address.watch(show);
  show();
  return make("span", { className: "segments", role: "group", ariaLabel: "Form of the texts" }, ...buttons);
}

/** A sentence whose quotations each keep their own direction. @param {string} sentence */
function withQuotations(sentence) {
  return sentence.split(/("[^"]*")/).map((piece, index) => (index % 2 ? make("bdi", {}, piece) : piece));
}

/** @param {number} value */
function figure(value) {
  return value.toLocaleString("en", Math.abs(value) < 1000 ? { maximumSignificantDigits: 4 } : { maximumFractionDigits: 0 });
}

/** @param {number} count @param {string} noun */
function counted(count, noun) {
  return `${figure(count)} ${noun}${count === 1 ? "" : "s"}`;
}
