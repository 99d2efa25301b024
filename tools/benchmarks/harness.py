"""What the benchmarks share: finding Study, writing a study, timing a command and printing a verdict."""

from __future__ import annotations

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
STUDY = ROOT / "study"


@dataclass(frozen=True)
class Measurement:
    output: bytes
    wall_seconds: float
    cpu_seconds: float


def build() -> None:
    """The launcher builds now, outside any measurement."""
    subprocess.run([STUDY, "--version"], check=True)


def write_rows(file: Path, rows: Iterable[Mapping[str, object]]) -> None:
    with file.open("w") as lines:
        lines.writelines(json.dumps(row) + "\n" for row in rows)


def write_study(folder: Path, rows: Iterable[Mapping[str, object]], declaration: Mapping[str, object]) -> None:
    """Writes study.json, whose input is each row's `q`."""
    write_rows(folder / "rows.jsonl", rows)
    (folder / "study.json").write_text(json.dumps({"dataset": "rows.jsonl", "input": "{{q}}", **declaration}))


def achieved(report: bytes) -> list[int]:
    """For each arm of a report in which every verdict is known."""
    scores = json.loads(report)["scores"]
    if any(score["unknown"] for score in scores):
        sys.exit(f"Some verdicts are unknown: {scores}")
    return [score["achieved"] for score in scores]


def expect(what: str, actual: object, expected: object) -> None:
    if actual != expected:
        sys.exit(f"{what}: expected {expected}, but got {actual}")


def measure(folder: Path, *words: str) -> Measurement:
    """Runs Study, and counts the CPU time of it and of the children that it waited for."""
    with tempfile.TemporaryFile() as output:
        start = time.monotonic()
        process = subprocess.Popen([STUDY, *words], cwd=folder, stdout=output)
        _, status, usage = os.wait4(process.pid, 0)
        wall_seconds = time.monotonic() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        expect(f"The exit code of study {' '.join(words)}", process.returncode, 0)
        output.seek(0)
        return Measurement(output.read(), wall_seconds, usage.ru_utime + usage.ru_stime)


def measure_run(folder: Path, expected: list[int], *flags: str) -> Measurement:
    """Runs study.json, and checks how many trials each arm achieved."""
    run = measure(folder, "run", "study.json", "--format", "json", *flags)
    expect("Trials achieved", achieved(run.output), expected)
    return run


def machine() -> str:
    return f"{os.cpu_count()} cores at a load of {os.getloadavg()[0]:.1f}"


def verdict(met: bool) -> str:
    return "met" if met else "MISSED"


def print_against_target(name: str, value: float, target: int, unit: str) -> bool:
    met = value < target
    print(f"{name:<9}{value:8.1f} {unit:<4} target under {target}: {verdict(met)}")
    return met
