// Run a JavaScript agent as a `worker` arm of a Study experiment. study-worker.d.mts describes the interface.
//
//   import { serve } from "study-worker";
//   serve(() => ({ execute: (goal) => goal.input.toUpperCase() }));

/** @import { Adapter, Cause, Role, Stop, Ticket, Trial } from "./study-worker.mjs" */
/** @typedef {Record<string, any>} Frame */

import { closeSync, fstatSync, openSync, writeFileSync } from "node:fs";

/** Study takes more for a crash, so further requests wait here. */
const MOST_UNANSWERED = 256;

export class TrialFailure extends Error {
  /** @param {Cause} cause @param {string} message @param {Stop | null} stop */
  constructor(cause, message, stop = null) {
    super(message);
    this.cause = cause;
    this.stop = stop;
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

// Under Study it is taken at once, so that what later imports print cannot pass for a frame.
const taken = process.env.STUDY_WORKER ? takeStdout() : undefined;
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
    signal,
    evidence: (event, value) => tell({ type: "evidence", event, value: value ?? null }),
    admit: admitting(),
  };
}

/** @type {typeof import("./study-worker.mjs").serve} */
export function serve(adapters) {
  const write = taken ?? takeStdout();
  const requests = new Requests(write);
  const cancel = new AbortController();
  /** @type {{adapter: Adapter, trial: Trial} | undefined} */
  let opened;

  /** @param {any} request @returns {Promise<unknown>} */
  async function handle(request) {
    switch (request.type) {
      case "open":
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

  /** @param {Frame} request */
  async function answer(request) {
    const head = { type: "answer", id: request.id };
    let line;
    try {
      line = JSON.stringify({ ...head, value: (await handle(request)) ?? null });
    } catch (error) {
      if (!(error instanceof TrialFailure)) console.error(error);
      const failure = error instanceof TrialFailure ? error : new TrialFailure("crash", String(error));
      line = JSON.stringify({ ...head, failure: failureFrame(failure) });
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
