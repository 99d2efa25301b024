// Run a JavaScript agent as a `worker` arm of a Study experiment. study-worker.d.mts describes the interface.
//
//   import { serve } from "study-worker";
//   serve(() => ({ execute: (goal) => goal.input.toUpperCase() }));

/** @import { Adapter, Cause, Role, Stop, Ticket, Trial } from "./study-worker.mjs" */
/** @typedef {Record<string, any>} Frame */

import { closeSync, existsSync, fstatSync, openSync, realpathSync, writeFileSync } from "node:fs";
import { Session } from "node:inspector";
import { createRequire } from "node:module";
import { isAbsolute, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";

/** Study takes more for a crash, so further requests wait here. */
const MOST_UNANSWERED = 256;

export class TrialFailure extends Error {
  /** @param {Cause} cause @param {string} message @param {Stop | null} stop @param {unknown} partial */
  constructor(cause, message, stop = null, partial = null) {
    super(message);
    this.cause = cause;
    this.stop = stop;
    this.partial = partial;
  }
}

/** @param {{cause: Cause, message: string, stop: Stop | null}} failure */
const failureFrame = ({ cause, message, stop }) => ({ cause, message, stop });

/** Leads stdout to stderr, and returns what still writes to Study. @returns {(line: string) => void} */
function takeStdout() {
  if (!fstatSync(1).isFIFO() || !fstatSync(2).isFIFO()) {
    const write = process.stdout.write.bind(process.stdout);
    process.stdout.write = process.stderr.write.bind(process.stderr);
    return write;
  }
  // Study gives pipes, which can be opened again. A new descriptor takes the lowest free number, so loggers and
  // child processes that write straight to number 1 are diverted too.
  const frames = openSync("/dev/stdout", "w");
  closeSync(1);
  openSync("/dev/stderr", "w");
  return (line) => writeFileSync(frames, line);
}

/** The real paths of those that exist. @param {(string | undefined)[]} paths */
const real = (paths) => paths.flatMap((path) => (path && existsSync(path) ? [realpathSync(path)] : []));

/** @param {string} path @param {string[]} places */
const within = (path, places) => places.some((place) => (path + sep).startsWith(place.endsWith(sep) ? place : place + sep));

/** Watches which files the process loads as modules. */
class Modules {
  /** @type {string[]} */
  #parsed = [];
  /** @type {Set<string>} */
  #checked = new Set();
  /** @type {string[] | undefined} */
  #allowed;
  #client = fileURLToPath(import.meta.url);
  #scratch = [process.cwd(), process.env.TMPDIR];
  #session = new Session();

  constructor() {
    const barred = real(JSON.parse(process.env.STUDY_BARRED ?? "[]"));
    const own = real([this.#client, process.argv[1]]);
    // Only the debugger tells of ES modules too. It names each before it runs, and at once those that came earlier.
    this.#session.connect();
    this.#session.on("Debugger.scriptParsed", ({ params: { url, hasSourceURL } }) => {
      const file = url.startsWith("file:///") ? fileURLToPath(url) : url;
      if (hasSourceURL || !isAbsolute(file)) return;
      this.#parsed.push(file);
      if (within(file, barred) && !own.includes(file)) {
        writeFileSync(2, `${file} is under study, so validate may not load it: import it in open\n`);
        process.exit(1);
      }
    });
    this.#session.post("Debugger.enable");
    this.#session.post("Debugger.setSkipAllPauses", { skip: true });
  }

  /** @param {string[]} captured */
  allowOnly(captured) {
    const installed = ["lib/node_modules", "share/nodejs"].map((folder) => resolve(process.execPath, "../..", folder));
    this.#allowed = real([this.#client, ...this.#scratch, ...installed, ...captured]);
  }

  /** Fails the trial if it has run code that neither its fingerprint nor the system accounts for. */
  check() {
    const allowed = this.#allowed;
    if (!allowed) return;
    const addons = Object.keys(createRequire(import.meta.url).cache).filter((file) => file.endsWith(".node"));
    const fresh = [...this.#parsed.splice(0), ...addons].filter((file) => !this.#checked.has(file));
    fresh.forEach((file) => this.#checked.add(file));
    const stray = real(fresh).find((file) => !within(file, allowed));
    if (stray) throw new TrialFailure("infrastructure", `the worker loaded ${stray}, which is not captured: name it under roots`);
  }
}

// Under Study it is taken at once, so that what later imports print cannot pass for a frame.
const taken = process.env.STUDY_WORKER ? takeStdout() : undefined;
const watched = process.env.STUDY_WORKER ? new Modules() : undefined;
delete process.env.STUDY_WORKER;

/** What an adapter has asked of Study and is waiting for. */
class Requests {
  #lastId = 0;
  #answered = 0;
  /** @type {Map<number, (answer: Frame) => void>} */
  #waiting = new Map();
  /** @type {Map<number, string>} */
  #unsent = new Map();
  #sent = 0;
  /** @type {(() => void) | undefined} */
  #allSent;
  #write;

  /** @param {(line: string) => void} write */
  constructor(write) {
    this.#write = write;
  }

  /** Resolves to the request's id when Study has answered. @param {Frame} request @returns {Promise<number>} */
  async ask(request) {
    const id = this.#lastId + 1;
    this.#unsent.set(id, JSON.stringify({ ...request, id }) + "\n");
    this.#lastId = id;
    /** @type {Promise<Frame>} */
    const answer = new Promise((resolve) => this.#waiting.set(id, resolve));
    this.#send();
    const { failure } = await answer;
    if (failure) throw new TrialFailure(failure.cause, failure.message, failure.stop);
    return id;
  }

  /** @param {Frame} answer */
  receive(answer) {
    this.#waiting.get(answer.id)?.(answer);
    this.#waiting.delete(answer.id);
    this.#answered++;
    this.#send();
  }

  /** Evidence that nobody awaited must still reach Study before the goal's answer does. */
  async sent() {
    if (this.#unsent.size > 0) await new Promise((resolve) => (this.#allSent = () => resolve(null)));
  }

  #send() {
    for (const [id, line] of this.#unsent) {
      if (this.#sent - this.#answered >= MOST_UNANSWERED) return;
      this.#unsent.delete(id);
      this.#sent++;
      this.#write(line);
    }
    this.#allSent?.();
  }
}

/** @param {Frame} open @param {Requests} requests @param {AbortSignal} signal @returns {Trial} */
function trialOf(open, requests, signal) {
  /** @param {Frame} request */
  const tell = async (request) => void (await requests.ask(request));
  /** @param {number} [within] @returns {Trial["admit"]} */
  const admitting = (within) => async (role, tokens, bytes) => {
    const ticket = await requests.ask({ type: "admit", role, tokens, bytes, within });
    return {
      settle: (tokens, bytes) => tell({ type: "settle", ticket, tokens: tokens ?? null, bytes: bytes ?? null }),
      fail: (failure) => tell({ type: "fail", ticket, failure: failureFrame(failure) }),
      admit: admitting(ticket),
    };
  };
  return {
    id: open.trial,
    arm: open.arm,
    settings: open.settings,
    room: open.room,
    bounds: open.bounds,
    signal,
    evidence: (event, value) => tell({ type: "evidence", event, value: value ?? null }),
    admit: admitting(),
  };
}

/** @type {typeof import("./study-worker.mjs").serve} */
export function serve(adapters) {
  const write = taken ?? takeStdout();
  const requests = new Requests(write);
  const modules = watched ?? new Modules();
  const cancel = new AbortController();
  /** @type {{adapter: Adapter, trial: Trial} | undefined} */
  let opened;

  /** @param {any} request @returns {Promise<unknown>} */
  async function handle(request) {
    switch (request.type) {
      case "open":
        if (request.captured) modules.allowOnly(request.captured);
        opened = { adapter: await adapters(), trial: trialOf(request, requests, cancel.signal) };
        return void (await opened.adapter.open?.(opened.trial));
      case "execute":
        return opened?.adapter.execute({ id: request.goal, input: request.input }, opened.trial);
      case "close":
        return void (await opened?.adapter.close?.(opened.trial));
      case "validate": {
        const validator = await adapters();
        const mistakes = [];
        for (const { kind, value } of request.declarations) mistakes.push((await validator.validate?.(kind, value)) ?? []);
        return mistakes;
      }
      case "grade": {
        const grader = await adapters();
        const grade = grader.grade ? await grader.grade(request) : { verdict: "unknown", reason: "the adapter does not grade" };
        return { citations: [], score: null, ...grade };
      }
      default:
        throw new Error(`unknown request ${request.type}`);
    }
  }

  /** @param {Frame} request @returns {Promise<Frame>} */
  async function outcome(request) {
    try {
      return { value: (await handle(request).finally(() => modules.check())) ?? null };
    } catch (error) {
      if (!(error instanceof TrialFailure)) throw error;
      return { failure: failureFrame(error), partial: error.partial ?? undefined };
    }
  }

  /** @param {Frame} request */
  async function answer(request) {
    const head = { type: "answer", id: request.id };
    let line;
    try {
      line = JSON.stringify({ ...head, ...(await outcome(request)) });
    } catch (error) {
      console.error(error);
      line = JSON.stringify({ ...head, failure: failureFrame(new TrialFailure("crash", String(error))) });
    }
    await requests.sent();
    write(line + "\n");
    if (request.type === "close") exit();
  }

  // An agent's idle sockets and timers would keep the process alive.
  const exit = () => process.stdout.write("", () => process.stderr.write("", () => process.exit()));

  let turn = Promise.resolve();
  /** @param {Frame} frame */
  function receive(frame) {
    if (frame.type === "answer") requests.receive(frame);
    else if (frame.type === "cancel") cancel.abort();
    else turn = turn.then(() => answer(frame));
  }

  // Not readline, which also ends a line at U+2028.
  let start = "";
  process.stdin.setEncoding("utf8");
  process.stdin.on("data", (text) => {
    const lines = String(text).split("\n");
    lines[0] = start + lines[0];
    start = lines.pop() ?? "";
    for (const line of lines) receive(JSON.parse(line));
  });
  process.stdin.on("end", () => {
    cancel.abort();
    turn.then(exit);
  });
}
