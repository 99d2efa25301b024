"""The adapter that vectors.json is played against. adapter.mjs and VectorAdapter.java do the same."""

from typing import Any

from study_worker import Adapter, Goal, Grade, GradeRequest, Trial, TrialFailure, serve


class Vectors(Adapter):
    def open(self, trial: Trial) -> None:
        self.notes: list[Any] = []

    def execute(self, goal: Goal, trial: Trial) -> object:
        value = goal.input.get("value")
        match goal.input["do"]:
            case "describe":
                return [trial.id, trial.arm, trial.settings, goal.id, trial.room, trial.bounds]
            case "note":
                self.notes.append(value)
                trial.evidence("note", value)
                return self.notes
            case "print":
                print(value)
            case "tool":
                trial.admit("tool", 10, 20).settle(value, 5)
            case "nested":
                with trial.admit("tool", 10, 20), trial.admit("tool", value, 1):
                    pass
            case "catch":
                try:
                    trial.admit("tool", value, 0)
                except TrialFailure as refusal:
                    return [refusal.cause, str(refusal), refusal.stop]
            case "fail":
                trial.admit("tool", 10, 20).fail(TrialFailure("infrastructure", value))
            case "budget":
                stop = {"layer": "budget", "id": "steps", "max": 2.5, "consumed": None}
                raise TrialFailure("capacity", "out of steps", stop, partial=value)
            case "throw":
                raise ValueError(value)
            case "not json":
                try:
                    trial.evidence("bad", object())
                except TypeError:
                    trial.evidence("good", None)
                return object()
            case "wait":
                trial.evidence("waiting", None)
                trial.cancelled.wait()
        return value

    def validate(self, kind: str, value: Any) -> list[str]:
        return [f"{kind} is wrong"] if value == "wrong" else []

    def grade(self, request: GradeRequest) -> Grade:
        if request.failure:
            return Grade(request.failure["cause"] == request.assertion, request.failure["message"])
        rows = [row for row in request.evidence if row.value == request.assertion]
        return Grade(bool(rows), f"{request.criterion}: {len(rows)} found by goal {request.goal}", rows)


print("printed before serving")
serve(Vectors)
