// The adapter that vectors.json is played against. adapter.py and VectorAdapter.java do the same.

import { once } from "node:events";
import { serve, TrialFailure } from "../node/study-worker.mjs";

console.log("printed before serving");
serve(() => {
  /** @type {unknown[]} */
  const notes = [];
  return {
    async execute(goal, trial) {
      const { value } = goal.input;
      switch (goal.input.do) {
        case "describe":
          return [trial.id, trial.arm, trial.settings, goal.id, trial.room, trial.bounds];
        case "note":
          notes.push(value);
          await trial.evidence("note", value);
          return notes;
        case "print":
          console.log(value);
          break;
        case "tool":
          await (await trial.admit("tool", 10, 20)).settle(value, 5);
          break;
        case "nested": {
          const outer = await trial.admit("tool", 10, 20);
          try {
            await (await outer.admit("tool", value, 1)).settle();
          } finally {
            await outer.settle();
          }
          break;
        }
        case "catch":
          return trial.admit("tool", value, 0).catch((refusal) => [refusal.cause, refusal.message, refusal.stop]);
        case "fail":
          await (await trial.admit("tool", 10, 20)).fail(new TrialFailure("infrastructure", value));
          break;
        case "budget":
          throw new TrialFailure("capacity", "out of steps", { layer: "budget", id: "steps", max: 2.5, consumed: null }, value);
        case "throw":
          throw new Error(value);
        case "not json":
          await trial.evidence("bad", 1n).catch(() => trial.evidence("good", null));
          return 1n;
        case "wait":
          await Promise.all([once(trial.signal, "abort"), trial.evidence("waiting", null)]);
      }
      return value;
    },
    validate: (kind, value) => (value === "wrong" ? [`${kind} is wrong`] : []),
    grade({ criterion, assertion, goal, failure, evidence }) {
      if (failure) return { verdict: failure.cause === assertion ? "achieved" : "unsuccessful", reason: failure.message };
      const citations = evidence.filter((row) => row.value === assertion).map((row) => row.reference);
      const reason = `${criterion}: ${citations.length} found by goal ${goal}`;
      return { verdict: citations.length > 0 ? "achieved" : "unsuccessful", reason, citations };
    },
  };
});
