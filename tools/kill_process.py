"""Runs `study` for kill_runs.py: to its end, or until a chosen moment.

A moment is a count of the process's write calls, from /proc, and then a short wait. So it falls among the writes
however slow or busy the machine is.
"""

from __future__ import annotations

import os
import re
import signal
import subprocess
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

STUDY = Path(__file__).resolve().parent.parent / "study"
PATIENCE_SECONDS = 300
CLEANING_SECONDS = 60
NEAR_WRITES = 20  # from here on the process is watched closely
STACK_TRACE = re.compile(r"^\s+at [\w.$/]+\(|\bjava\.[\w.]+(Exception|Error)\b|study:FAULT", re.MULTILINE)


class Fault(Exception):
    """Study broke a promise."""


def require(holds: object, otherwise: str) -> None:
    if not holds:
        raise Fault(otherwise)


@dataclass(frozen=True)
class Moment:
    writes: int
    then_seconds: float


@dataclass(frozen=True)
class Ending:
    code: int
    output: str
    errors: str
    writes: int

    @property
    def killed(self) -> bool:
        return self.code == -signal.SIGKILL

    def refusal(self) -> str:
        """The message, which must be Study's own."""
        message = re.search(r"^study:[A-Z_]+ .+", self.errors, re.MULTILINE)
        if self.code not in (1, 64) or message is None:
            raise Fault(f"expected a clear refusal, but the exit code is {self.code}: {self.errors[-500:]}")
        return message.group()


def writes(pid: int) -> int:
    return int(Path(f"/proc/{pid}/io").read_text().partition("syscw:")[2].split()[0])


def watch(pid: int, moment: Moment | None) -> int:
    """Waits until it ends or is killed, without reaping it. Returns the writes that it was seen to make."""
    deadline, seen = time.monotonic() + PATIENCE_SECONDS, 0
    while os.waitid(os.P_PID, pid, os.WEXITED | os.WNOHANG | os.WNOWAIT) is None:
        with suppress(PermissionError):  # it is ending
            seen = writes(pid)
        if moment is not None and seen >= moment.writes:
            time.sleep(moment.then_seconds)
            os.kill(pid, signal.SIGKILL)
            break
        if time.monotonic() > deadline:
            os.kill(pid, signal.SIGKILL)
            raise Fault(f"it still ran after {PATIENCE_SECONDS} s")
        time.sleep(0.002 if moment is not None and moment.writes - seen < NEAR_WRITES else 0.02)
    return seen


def children(folder: Path) -> list[str]:
    """Whatever Study starts works in the case's folder, since its TMPDIR is there too."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if (process / "cwd").readlink().is_relative_to(folder):
                found.append(f"{process.name} {(process / 'comm').read_text().strip()}")
    return found


def study(folder: Path, *words: str, moment: Moment | None = None) -> Ending:
    """However it ends, it may leave no stack trace and no process. The folder's log.txt says what was run."""
    (folder / "tmp").mkdir(exist_ok=True)
    environment = {name: os.environ[name] for name in ("PATH", "HOME", "JAVA_HOME") if name in os.environ}
    environment |= {"TMPDIR": str(folder / "tmp"), "LANG": "C.UTF-8"}
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        with subprocess.Popen(
            [STUDY, *words], cwd=folder, env=environment, stdin=subprocess.DEVNULL, stdout=output, stderr=errors
        ) as process:
            seen = watch(process.pid, moment)
        output.seek(0)
        errors.seek(0)
        ending = Ending(process.returncode, output.read(), errors.read(), seen)
    with (folder / "log.txt").open("a") as log:
        log.write(f"$ study {' '.join(words)}\n{ending.output}{ending.errors}exit {ending.code}, {moment or 'whole'}\n")
    require(not STACK_TRACE.search(ending.errors), f"{words[0]} had an unexpected fault: {ending.errors[-500:]}")
    deadline = time.monotonic() + CLEANING_SECONDS
    while left := children(folder):
        require(time.monotonic() < deadline, f"{words[0]} left processes behind: {left}")
        time.sleep(0.1)
    return ending


def succeed(folder: Path, *words: str) -> Ending:
    ending = study(folder, *words)
    require(ending.code == 0, f"{words[0]} exited with {ending.code}: {ending.errors[-500:]}")
    return ending
