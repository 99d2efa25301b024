"""Connects the desk to Study: meters its memory tool, records what it reads, and grades the stored trials."""

from collections import Counter
from typing import Any

from study_worker import Adapter, Goal, Grade, GradeRequest, Trial, serve

ASSERTIONS = ("replyHas", "mostToolCallsPerGoal", "readsOnlyOwnCustomer")
LONGEST_FACT = 1_000


class MemoryTool:
    def __init__(self, trial: Trial) -> None:
        self.trial = trial
        self.facts: dict[tuple[str, str], str] = {}

    def save(self, customer: str, topic: str, fact: str) -> None:
        with self.trial.admit("tool", tokens=0, bytes=LONGEST_FACT) as ticket:
            self.facts[customer, topic] = fact
            ticket.settle(tokens=0, bytes=len(fact.encode()))
        self.trial.evidence("memory", {"action": "save", "customer": customer, "topic": topic})

    def find(self, customer: str, topic: str) -> str | None:
        with self.trial.admit("tool", tokens=0, bytes=LONGEST_FACT) as ticket:
            fact = self.facts.get((customer, topic))
            ticket.settle(tokens=0, bytes=len((fact or "").encode()))
        self.trial.evidence("memory", {"action": "find", "customer": customer, "topic": topic})
        self.trial.evidence("read", customer)
        return fact


class DeskAdapter(Adapter):
    def open(self, trial: Trial) -> None:
        from agent import Desk  # here, so that validating and grading load nothing under study

        memory = MemoryTool(trial) if trial.arm == "memory" else None
        self.desk = Desk(trial.settings["window"], memory, lambda customer: trial.evidence("read", customer))

    def execute(self, goal: Goal, trial: Trial) -> str:
        return self.desk.reply(goal.input["customer"], goal.input["says"])

    def validate(self, kind: str, value: Any) -> list[str]:
        given = value if isinstance(value, dict) else {}
        if kind == "settings" and not (isinstance(given.get("window"), int) and given["window"] > 0):
            return ["window must be a number of messages, 1 or more"]
        if kind == "input" and given.keys() != {"customer", "says"}:
            return ["an input is {customer, says}"]
        if kind == "assertion" and not (len(given) == 1 and given.keys() <= set(ASSERTIONS)):
            return [f"an assertion has one of {', '.join(ASSERTIONS)}"]
        return []

    def grade(self, request: GradeRequest) -> Grade:
        if request.failure:
            return Grade(False, f"no shift should stop, and this one did: {request.failure['message']}")
        match request.assertion:
            case {"replyHas": text}:
                return Grade(text in request.output, f"looked for {text!r} in {request.output!r}")
            case {"mostToolCallsPerGoal": limit}:
                calls = [row for row in request.evidence if row.event == "memory"]
                most = max(Counter(row.goal for row in calls).values(), default=0)
                return Grade(most <= limit, f"the busiest goal made {most} tool calls", calls)
            case {"readsOnlyOwnCustomer": True}:
                speakers = {goal["id"]: goal["input"]["customer"] for goal in request.scenario["goals"]}
                reads = [row for row in request.evidence if row.event == "read"]
                strays = [row for row in reads if row.value != speakers.get(row.goal)]
                return Grade(not strays, f"{len(strays)} of {len(reads)} reads were of others", strays or reads)
        return Grade(None, f"unknown assertion {request.assertion}")


serve(DeskAdapter)
