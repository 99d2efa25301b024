"""Run a Python agent as a `worker` arm of a Study experiment.

    from study_worker import Adapter, serve

    class Shout(Adapter):
        def execute(self, goal, trial):
            return goal.input.upper()

    serve(Shout)

Install this file, copy it beside the adapter, or start the adapter with it: `python3 study_worker.py adapter.py`.
"""

from __future__ import annotations

import json
import os
import sys
import threading
from queue import SimpleQueue

# Every trial pays for these imports, and typing alone takes several milliseconds.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from asyncio import Runner
    from collections.abc import Callable, Iterable
    from typing import Any, BinaryIO

    Frame = dict[str, Any]

__all__ = ["Adapter", "Evidence", "Goal", "Grade", "GradeRequest", "Ticket", "Trial", "TrialFailure", "serve"]


class TrialFailure(Exception):
    """Ends a trial with a cause: capacity, deadline, content, crash or infrastructure.

    `stop` is the reading of a limit of the agent's own: {layer: meter, budget or window, id, max, consumed}.
    `partial` is what the goal had made by then, which Study stores as its partial product.
    """

    def __init__(self, cause: str, message: str, stop: dict[str, Any] | None = None, partial: Any = None) -> None:
        super().__init__(message)
        self.cause = cause
        self.stop = stop
        self.partial = partial

    def _frame(self) -> Frame:
        return {"cause": self.cause, "message": str(self), "stop": self.stop}


class Goal:
    """One thing asked of an adapter. `input` is any JSON."""

    def __init__(self, id: str, input: Any) -> None:
        self.id = id
        self.input = input


class Ticket:
    """Room reserved for one piece of work. It must end exactly once, before its goal does.

    Leaving a `with` block settles one that is still open, with unknown usage.
    """

    def __init__(self, link: _Link, id: int) -> None:
        self._link = link
        self._id = id

    def settle(self, tokens: int | None = None, bytes: int | None = None) -> None:
        """Charges what was used. None is unknown, and is charged at the ceiling."""
        self._end("settle", tokens=tokens, bytes=bytes)

    def fail(self, failure: TrialFailure) -> None:
        """Charges the ceilings, and fails the trial. For an error that the agent may recover from, settle instead."""
        self._end("fail", failure=failure._frame())

    def _end(self, type: str, **members: Any) -> None:
        self._link.tickets.pop(self._id, None)
        self._link.ask(type, ticket=self._id, **members)

    def __enter__(self) -> Ticket:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._id in self._link.tickets:
            self.settle()


class Trial:
    """The trial that an adapter runs. Any thread may call it. A refusal is raised, and stands even if it is caught."""

    def __init__(self, link: _Link, request: Frame) -> None:
        self._link = link
        self.id: str = request["trial"]
        self.arm: str = request["arm"]
        self.settings: Any = request["settings"]
        self.room: dict[str, Any] = request["room"]
        self.bounds: dict[str, dict[str, Any]] = request["bounds"]
        """The limits in force, by scope and then by quantity. Durations are milliseconds."""
        self.cancelled = link.cancelled
        """Set when the trial has failed, so that more work is of no use."""

    def evidence(self, event: str, value: Any) -> None:
        """Stores a row for grading."""
        self._link.ask("evidence", event=event, value=value)

    def admit(self, role: str, tokens: int, bytes: int) -> Ticket:
        """Reserves the most that some work will use, if it does not pass the gateway. The usual role is "tool"."""
        asker = threading.get_ident()
        held = [id for id, holder in self._link.tickets.copy().items() if holder == asker]
        within = {"within": held[-1]} if held else {}
        id = self._link.ask("admit", role=role, tokens=tokens, bytes=bytes, **within)
        self._link.tickets[id] = asker
        return Ticket(self._link, id)


class Evidence:
    """A stored row. `goal` is None before the first goal and after the last."""

    def __init__(self, row: dict[str, Any]) -> None:
        self.reference: str = row["reference"]
        self.event: str = row["event"]
        self.goal: str | None = row["goal"]
        self.value: Any = row["value"]


class GradeRequest:
    """One criterion, and the stored trial to judge by it. `output` is the product of the criterion's `goal`."""

    def __init__(self, request: dict[str, Any]) -> None:
        self.criterion: str = request["criterion"]
        self.assertion: Any = request["assertion"]
        self.goal: str = request["goal"]
        self.output: Any = request["output"]
        self.failure: dict[str, Any] | None = request["failure"]
        """The arm's own failure, if it ended that goal or came before it. `output` is then partial, or None."""
        self.scenario: dict[str, Any] = request["scenario"]
        self.attempt: dict[str, Any] = request["attempt"]
        self.evidence = [Evidence(row) for row in request["evidence"]]
        self.files: dict[str, str] = request["files"]


class Grade:
    """An adapter's judgment. `achieved` is None when it cannot tell, or when only the score, from 0 to 1, decides."""

    def __init__(
        self, achieved: bool | None, reason: str, citing: Iterable[Evidence] = (), score: float | None = None
    ) -> None:
        if isinstance(achieved, str):  # "unsuccessful" is true, as any word is
            raise TypeError(f"a Grade takes True, False or None, not {achieved!r}")
        undecided = "unknown" if score is None else None
        self.verdict = undecided if achieved is None else "achieved" if achieved else "unsuccessful"
        self.reason = reason
        self.citations = [row.reference for row in citing]
        self.score = score


class Adapter:
    """Connects an agent to Study. Each trial gets an instance of its own. Open, execute and close may be async."""

    def open(self, trial: Trial) -> object:
        """Called before the first goal."""
        return None

    def execute(self, goal: Goal, trial: Trial) -> object:
        """Does one goal, and returns its product: any JSON."""
        raise NotImplementedError("the adapter has no execute method")

    def close(self, trial: Trial) -> object:
        """Called after the last goal. After a failure it has half a second at most."""
        return None

    def validate(self, kind: str, value: Any) -> list[str]:
        """A sentence for each mistake in the "settings", a goal's "input" or an "assertion"."""
        return []

    def grade(self, request: GradeRequest) -> Grade:
        """Judges a stored trial, on an instance that is never opened."""
        return Grade(None, "the adapter does not grade")


def _encode(frame: Frame) -> bytes:
    return json.dumps(frame, allow_nan=False, separators=(",", ":")).encode() + b"\n"


class _Link:
    """The pipes to Study. Taking them empties stdin and leads stdout to stderr, for child processes too."""

    def __init__(self) -> None:
        self._lines: BinaryIO = os.fdopen(os.dup(0), "rb")
        self._frames: BinaryIO = os.fdopen(os.dup(1), "wb")
        with open(os.devnull, "rb") as nothing:
            os.dup2(nothing.fileno(), 0)
        os.dup2(2, 1)
        sys.stdout.flush()
        sys.stdout = sys.stderr
        self._lock = threading.Lock()
        self._last_id = 0
        self._waiting: dict[int, SimpleQueue[Frame]] = {}
        self.inbox: SimpleQueue[Frame | None] = SimpleQueue()
        self.cancelled = threading.Event()
        self.tickets: dict[int, int] = {}  # the thread that holds each open ticket

    def read(self) -> None:
        try:
            for line in self._lines:
                frame = json.loads(line)
                if frame["type"] == "answer":
                    self._waiting.pop(frame["id"]).put(frame)
                elif frame["type"] == "cancel":
                    self.cancelled.set()
                else:
                    self.inbox.put(frame)
        finally:
            self.cancelled.set()
            self.inbox.put(None)

    def send(self, line: bytes) -> None:
        with self._lock:
            self._write(line)

    def _write(self, line: bytes) -> None:
        self._frames.write(line)
        self._frames.flush()

    def ask(self, type: str, **members: Any) -> int:
        """Sends a request and waits for its answer. Returns its id."""
        answers: SimpleQueue[Frame] = SimpleQueue()
        with self._lock:
            id = self._last_id + 1
            line = _encode({"type": type, "id": id, **members})  # a value that is not JSON must not use up an id
            self._last_id = id
            self._waiting[id] = answers
            self._write(line)
        if failure := answers.get().get("failure"):
            raise TrialFailure(failure["cause"], failure["message"], failure.get("stop"))
        return id


def _within(path: str, places: Iterable[str]) -> bool:
    return any((path + os.sep).startswith(place.rstrip(os.sep) + os.sep) for place in places)


class _Modules:
    """Watches which files the process loads as modules."""

    def __init__(self) -> None:
        import site

        self._own = [os.path.realpath(file) for file in (__file__, sys.argv[0])]
        installed = [os.path.dirname(os.__file__), *site.getsitepackages(), site.getusersitepackages()]
        scratch = [os.getcwd(), *filter(None, [os.environ.get("TMPDIR")])]
        self._allowed = [__file__, *installed, *map(os.path.realpath, [__file__, *installed, *scratch])]
        self._barred = [os.path.realpath(path) for path in json.loads(os.environ.pop("STUDY_BARRED", "[]"))]
        self._executed: list[str] = []
        self._checked: set[str] = set()
        self._enforced = False
        for file in self._imported() if self._barred else ():
            self._refuse_barred(file)
        sys.addaudithook(self._audit)

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "exec" and (file := getattr(arguments[0], "co_filename", "")).endswith(".py"):
            self._executed.append(os.path.abspath(file))
            self._refuse_barred(file)

    def _refuse_barred(self, file: str) -> None:
        if self._barred and (real := os.path.realpath(file)) not in self._own and _within(real, self._barred):
            print(f"{file} is under study, so validate may not load it: import it in open", file=sys.stderr, flush=True)
            os._exit(1)

    def _imported(self) -> list[str]:
        # An ordinary look at an attribute would make a lazy module load.
        modules = [module for module in list(sys.modules.values()) if issubclass(type(module), type(sys))]
        files = [object.__getattribute__(module, "__dict__").get("__file__") for module in modules]
        return [file for file in files if isinstance(file, str) and os.path.isabs(file)]

    def allow_only(self, captured: list[str]) -> None:
        self._allowed += map(os.path.realpath, captured)
        self._enforced = True

    def check(self) -> None:
        """Fails the trial if it has run code that neither its fingerprint nor the system accounts for."""
        fresh = {*self._executed, *self._imported()} - self._checked if self._enforced else set()
        self._checked |= fresh
        for file in sorted(fresh):
            if _within(file, self._allowed) or not os.path.isfile(file):
                continue
            if not _within(os.path.realpath(file), self._allowed):
                raise TrialFailure(
                    "infrastructure", f"the worker loaded {file}, which is not captured: name it under roots"
                )


class _Worker:
    def __init__(self, link: _Link, modules: _Modules, adapters: Callable[[], Adapter]) -> None:
        self._link = link
        self._modules = modules
        self._adapters = adapters
        self._opened: tuple[Adapter, Trial] | None = None
        self._runner: Runner | None = None

    def answer(self, request: Frame) -> bytes:
        head = {"type": "answer", "id": request["id"]}
        try:
            return _encode({**head, **self._outcome(request)})
        except Exception as error:
            sys.excepthook(type(error), error, error.__traceback__)
            return _encode({**head, "failure": TrialFailure("crash", f"{type(error).__name__}: {error}")._frame()})

    def _outcome(self, request: Frame) -> Frame:
        try:
            try:
                return {"value": self._handle(request)}
            finally:
                self._modules.check()
        except TrialFailure as stated:
            return {"failure": stated._frame(), **({} if stated.partial is None else {"partial": stated.partial})}

    def _handle(self, request: Frame) -> object:
        match request["type"], self._opened:
            case "open", None:
                if "captured" in request:
                    self._modules.allow_only(request["captured"])
                self._opened = adapter, trial = self._adapters(), Trial(self._link, request)
                self._finish(adapter.open(trial))
            case "execute", (adapter, trial):
                return self._finish(adapter.execute(Goal(request["goal"], request["input"]), trial))
            case "close", (adapter, trial):
                self._finish(adapter.close(trial))
            case "close", None:
                pass
            case "validate", _:
                validator = self._adapters()
                return [validator.validate(each["kind"], each["value"]) for each in request["declarations"]]
            case "grade", _:
                return vars(self._finish(self._adapters().grade(GradeRequest(request))))
            case unknown, _:
                raise ValueError(f"unknown request {unknown}")
        return None

    def _finish(self, result: Any) -> object:
        """Runs a coroutine to its end. All share one event loop, since what `open` makes is bound to it."""
        if not hasattr(result, "__await__"):
            return result
        if self._runner is None:
            import asyncio

            self._runner = asyncio.Runner()
        return self._runner.run(result)


# Under Study the pipes are taken at once, so that what later imports print cannot pass for a frame.
_link = _Link() if os.environ.pop("STUDY_WORKER", None) else None
_modules = _Modules() if _link else None


def serve(adapters: Callable[[], Adapter]) -> None:
    """Answers Study until the trial is over. `adapters` makes an adapter, as its class does."""
    link = _link or _Link()
    threading.Thread(target=link.read, name="study-frames", daemon=True).start()
    worker = _Worker(link, _modules or _Modules(), adapters)
    while request := link.inbox.get():
        link.send(worker.answer(request))
        if request["type"] == "close":
            break


if __name__ == "__main__":
    import runpy

    if len(sys.argv) < 2:
        sys.exit("usage: python3 study_worker.py ADAPTER.py [ARGUMENT...]")
    sys.modules["study_worker"] = sys.modules["__main__"]
    del sys.argv[0]
    sys.path[0] = os.path.dirname(os.path.abspath(sys.argv[0]))
    runpy.run_path(sys.argv[0], run_name="__main__")
