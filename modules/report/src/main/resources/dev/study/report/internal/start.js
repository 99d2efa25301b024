const WATCH_MILLIS = 1000;

/**
 * Follows what the page shows: its trials while a run goes on, and the whole page when a new stage begins.
 * @param {{route: string, stage: string}} watched @param {Query} about @param {() => Promise<void>} redraw
 */
async function watch(watched, about, redraw) {
  let revision = "";
  for (;;) {
    await new Promise((wake) => setTimeout(wake, WATCH_MILLIS));
    if (document.hidden) continue;
    await attempt(async () => {
      /** @type {State} */
      const state = await ask("GET", watched.route, about);
      const progress = document.querySelector("progress");
      if (state.stage !== watched.stage && !document.querySelector("dialog[open]")) {
        location.reload();
      } else if (progress && state.revision !== revision) {
        revision = state.revision;
        progress.value = state.finished;
        byId("finished").textContent = String(state.finished);
        await redraw();
      }
    });
  }
}

/** @param {PageData} data */
function start({ about = {}, ...data }) {
  let redraw = async () => {};
  keepPlaceInLinks();
  if (data.grid) {
    const { shape, held, stopped = false } = data.grid;
    redraw = grid(held ? heldSource(held, shape) : servedSource(about, shape), shape, stopped);
  }
  if (data.screen) labelling(about, data.screen);
  if (data.watch) watch(data.watch, about, redraw);
}

start(JSON.parse(byId("data").textContent || "{}"));
