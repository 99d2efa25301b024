#!/usr/bin/env python3
"""Measure what Study itself costs: one `study run` of 10,000 model calls, stored, sealed and graded.

Exits with 1 if a call went wrong or a target was missed.
"""

from __future__ import annotations

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from server import instant_model

STUDY = Path(__file__).resolve().parent.parent / "study"
CALLS = 10_000
CONCURRENCY = 32
TARGET_CPU_SECONDS = 20
TARGET_PEAK_MIB = 500
MAXRSS_PER_MIB = 1024 * 1024 if sys.platform == "darwin" else 1024  # bytes on macOS, KiB on Linux


@dataclass(frozen=True)
class Measurement:
    output: bytes
    wall_seconds: float
    cpu_seconds: float
    peak_mib: float


def write_study(folder: Path, url: str) -> Path:
    rows = (json.dumps({"q": f"Q{number}", "a": f"A{number}"}) + "\n" for number in range(CALLS))
    (folder / "quiz.jsonl").write_text("".join(rows))
    declaration = {
        "dataset": "quiz.jsonl",
        "input": "{{q}}",
        "providers": {"lab": {"wire": "openai", "url": url}},
        "arms": {"instant": {"model": "lab/instant"}},
        "criteria": [{"id": "right", "assertion": {"equals": "{{a}}"}}],
        "concurrency": CONCURRENCY,
    }
    file = folder / "study.json"
    file.write_text(json.dumps(declaration, indent=2))
    return file


def measure(command: list[str], folder: Path) -> Measurement:
    """Counts that one process, and neither this script nor the model server."""
    with tempfile.TemporaryFile() as output:
        start = time.monotonic()
        process = subprocess.Popen(command, cwd=folder, stdout=output)
        _, status, usage = os.wait4(process.pid, 0)
        wall_seconds = time.monotonic() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode != 0:
            sys.exit(f"{' '.join(command)} exited with {process.returncode}")
        output.seek(0)
        cpu_seconds = usage.ru_utime + usage.ru_stime
        return Measurement(output.read(), wall_seconds, cpu_seconds, usage.ru_maxrss / MAXRSS_PER_MIB)


def print_against_target(name: str, value: float, target: int, unit: str) -> bool:
    met = value < target
    print(f"{name:<9}{value:8.1f} {unit:<4} target under {target}: {'met' if met else 'MISSED'}")
    return met


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    subprocess.run([STUDY, "--version"], check=True)  # the launcher builds now, outside the measurement
    with instant_model() as model, tempfile.TemporaryDirectory() as folder:
        study = write_study(Path(folder), model.url)
        run = measure([str(STUDY), "run", str(study), "--format", "json"], Path(folder))
        served = model.calls()
    achieved = sum(score["achieved"] for score in json.loads(run.output)["scores"])
    if achieved != CALLS or served != CALLS:
        sys.exit(f"Expected {CALLS:,} calls, all achieved; the server saw {served:,} and {achieved:,} were achieved")
    print(f"{CALLS:,} calls at concurrency {CONCURRENCY} on {os.cpu_count()} cores, all achieved")
    print(f"{'wall':<9}{run.wall_seconds:8.1f} s")
    cpu_met = print_against_target("CPU", run.cpu_seconds, TARGET_CPU_SECONDS, "s")
    memory_met = print_against_target("peak RSS", run.peak_mib, TARGET_PEAK_MIB, "MiB")
    sys.exit(0 if cpu_met and memory_met else 1)


if __name__ == "__main__":
    main()
