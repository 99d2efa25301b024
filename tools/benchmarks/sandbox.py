#!/usr/bin/env python3
"""Measure what the sandbox adds to a command, and how long 492 gradings by hidden tests take.

The added time is the difference between the same trials with and without a sandbox.
Exits with 1 if a verdict was wrong or a target was missed.
"""

from __future__ import annotations

import argparse
import sys
import tempfile
from pathlib import Path

from harness import Measurement, build, machine, measure_run, print_against_target, write_study

FEW = 20
MORE = 200
TASKS = 164
TARGET_MILLISECONDS = 30
TARGET_SECONDS = 40


def run(declaration: dict[str, object], rows: list[dict[str, str]], achieved: list[int], folder: Path) -> Measurement:
    write_study(folder, rows, declaration)
    return measure_run(folder, achieved)


def arm(sandbox: bool) -> dict[str, object]:
    return {
        "arms": {"echo": {"command": ["cat"], "sandbox": sandbox}},
        "criteria": [{"id": "same", "assertion": {"equals": "{{q}}"}}],
        "concurrency": 1,
    }


def grader(sandbox: bool) -> dict[str, object]:
    confined = {"tests": {"command": ["cat"], "stdin": "{{proof}}"}}
    plain = {"command": ["echo", '{"verdict": "achieved", "reason": "it ran"}']}
    return {
        "arms": {"echo": {"recorded": "{{q}}"}},
        "criteria": [{"id": "ran", "assertion": confined if sandbox else plain}],
    }


def milliseconds_a_trial(declaration: dict[str, object], folder: Path) -> tuple[float, float]:
    """Wall and CPU time. A short run is subtracted from a long one, which leaves out Study's own start."""
    short, long = (
        run(declaration, [{"q": f"w{number}"} for number in range(trials)], [trials], folder)
        for trials in (FEW, FEW + MORE)
    )
    return (long.wall_seconds - short.wall_seconds) * 1000 / MORE, (long.cpu_seconds - short.cpu_seconds) * 1000 / MORE


def task(number: int) -> dict[str, str]:
    step = number + 2
    cases = (
        f"    assert candidate({limit}) == {list(range(step, limit, step))}\n" for limit in range(0, 8 * step, step)
    )
    return {
        "q": f'from typing import List\n\ndef multiples(limit: int) -> List[int]:\n    """Of {step}."""\n',
        "solution": f"    return [n for n in range(1, limit) if n % {step} == 0]\n",
        "empty": "    pass\n",
        "quits": "    import os; os._exit(0)\n",
        "test": "def check(candidate):\n" + "".join(cases),
    }


def gradings(folder: Path) -> Measurement:
    tests = {
        "stdin": "{{q}}{{output}}\n{{test}}\ncheck(multiples)\nprint('{{proof}}')\n",
        "command": ["python3", "-"],
    }
    declaration: dict[str, object] = {
        "arms": {column: {"recorded": "{{" + column + "}}"} for column in ("solution", "empty", "quits")},
        "criteria": [{"id": "passes", "assertion": {"tests": tests}}],
    }
    return run(declaration, [task(number) for number in range(TASKS)], [TASKS, 0, 0], folder)


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    build()
    with tempfile.TemporaryDirectory() as name:
        quick = True
        for what, declare in (("a command, four at once", grader), ("an arm, with its relay to the gateway", arm)):
            plain_wall, plain_cpu = milliseconds_a_trial(declare(False), Path(name))
            wall, cpu = milliseconds_a_trial(declare(True), Path(name))
            print(f"Added to {what}, on {machine()}")
            quick &= print_against_target("wall", wall - plain_wall, TARGET_MILLISECONDS, "ms")
            quick &= print_against_target("CPU", cpu - plain_cpu, TARGET_MILLISECONDS, "ms")
        graded = gradings(Path(name))
    print(f"A whole run with {3 * TASKS} gradings, on {machine()}")
    in_time = print_against_target("wall", graded.wall_seconds, TARGET_SECONDS, "s")
    print(f"{'CPU':<9}{graded.cpu_seconds:8.1f} s")
    sys.exit(0 if quick and in_time else 1)


if __name__ == "__main__":
    main()
