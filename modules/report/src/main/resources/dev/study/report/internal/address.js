/** The reader's place is kept after the # of the address, so that a reload, Back and a shared link all keep it. */
const address = {
  /** A frame, such as a notebook's, keeps the place here: its history is that of the page around it. */
  framed: self === top ? null : location.hash.slice(1),

  /** @returns {string} */
  place: () => address.framed ?? location.hash.slice(1),

  /** @param {string} name @returns {string} */
  get: (name) => new URLSearchParams(address.place()).get(name) ?? "",

  /**
   * An empty value is left out.
   * @param {Query} changes
   * @param {"pushState" | "replaceState"} how the second leaves Back nothing to undo
   */
  set(changes, how = "pushState") {
    const place = new URLSearchParams(address.place());
    for (const [name, value] of Object.entries(changes)) place.set(name, value);
    const kept = String(new URLSearchParams([...place].filter(([, value]) => value !== "")));
    if (kept === address.place()) return;
    if (address.framed === null) history[how](null, "", location.href.split("#")[0] + (kept && `#${kept}`));
    else address.framed = kept;
    dispatchEvent(new PopStateEvent("popstate"));
  },

  /** @param {() => unknown} listener */
  watch: (listener) => addEventListener("popstate", listener),
};

/** Links within the page, and those to another grading of it, would otherwise lose the reader's place. */
function keepPlaceInLinks() {
  for (const link of document.querySelectorAll("a")) {
    const target = link.getAttribute("href") ?? "";
    if (link.classList.contains("same-place")) {
      link.onclick = () => void (link.hash = location.hash);
    } else if (target.startsWith("#")) {
      link.onclick = (event) => {
        event.preventDefault();
        byId(target.slice(1)).scrollIntoView();
      };
    }
  }
}
