/** Connects an agent to Study. Each trial gets one of its own. Every method may return a promise. */
export interface Adapter {
  /** Called before the first goal. */
  open?(trial: Trial): unknown;
  /** Does one goal, and returns its product: any JSON. */
  execute(goal: Goal, trial: Trial): unknown;
  /** Called after the last goal. After a failure it has half a second at most. */
  close?(trial: Trial): unknown;
  /** A sentence for each mistake in a declaration. */
  validate?(kind: "settings" | "input" | "assertion", value: any): string[] | Promise<string[]>;
  /** Judges a stored trial, on an adapter that is never opened. */
  grade?(request: GradeRequest): Grade | Promise<Grade>;
}

export interface Goal {
  id: string;
  input: any;
}

/** The trial that an adapter runs. A refusal rejects with a TrialFailure, and stands even if it is caught. */
export interface Trial {
  id: string;
  arm: string;
  settings: any;
  /** The `room` that is declared for the arm. It is empty when there is none. */
  room: Record<string, any>;
  /** The limits in force. Durations are milliseconds. */
  bounds: Record<"request" | "goal" | "trial" | "series", Limits>;
  /** Aborted when the trial has failed, so that more work is of no use. */
  signal: AbortSignal;
  /** Stores a row for grading. */
  evidence(event: string, value: unknown): Promise<void>;
  /** Reserves the most that some work will use, if it does not pass the gateway. */
  admit(role: Role, tokens: number, bytes: number): Promise<Ticket>;
}

export interface Limits {
  duration: number;
  calls: number;
  tokens: number;
  bytes: number;
  usd?: string;
}

export type Role = "tool" | "agent" | "summary" | "metadata" | "judge";

/** Room reserved for one piece of work. It must end exactly once, before its goal does. */
export interface Ticket {
  /** Charges what was used. What is left out is unknown, and is charged at the ceiling. */
  settle(tokens?: number, bytes?: number): Promise<void>;
  /** Charges the ceilings, and fails the trial. For an error that the agent may recover from, settle instead. */
  fail(failure: TrialFailure): Promise<void>;
  /** Reserves room for a part of this ticket's work. It is refused if it would have to wait for this ticket. */
  admit: Trial["admit"];
}

/** One criterion, and the stored trial to judge by it. `output` is the product of the criterion's `goal`. */
export interface GradeRequest {
  criterion: string;
  assertion: any;
  goal: string;
  output: any;
  /** The arm's own failure, if it ended that goal or came before it. `output` is then partial, or null. */
  failure: { cause: Cause; role: Role; message: string; stop: Stop | null } | null;
  scenario: { id: string; goals: Goal[]; row: any };
  attempt: any;
  evidence: { reference: string; event: string; goal: string | null; value: any }[];
  /** Where each kept file can be read, by its path in the working folder. */
  files: Record<string, string>;
}

export interface Grade {
  verdict?: "achieved" | "unsuccessful" | "unknown";
  reason: string;
  /** The references of the evidence that it rests on. */
  citations?: string[];
  /** From 0 to 1. A criterion's `threshold` turns it into the verdict. */
  score?: number;
}

export type Cause = "capacity" | "deadline" | "content" | "crash" | "infrastructure";

/** The reading of a limit. An agent's own has the layer "meter", "budget" or "window". */
export interface Stop {
  layer: string;
  id: string;
  max: number | null;
  consumed: number | null;
}

/** Ends a trial with a stated cause. */
export class TrialFailure extends Error {
  constructor(cause: Cause, message: string, stop?: Stop | null, partial?: unknown);
  cause: Cause;
  stop: Stop | null;
  /** What the goal had made by then, which Study stores as its partial product. */
  partial: unknown;
}

/** Answers Study until the trial is over, and then ends the process. `adapters` makes an adapter. */
export function serve(adapters: () => Adapter | Promise<Adapter>): void;
