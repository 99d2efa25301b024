#!/usr/bin/env python3
"""Measure what a root of 20,000 files costs: to check, to look at again after each trial, and to freeze.

Exits with 1 if the target was missed.
"""

from __future__ import annotations

import argparse
import json
import random
import sys
import tempfile
from pathlib import Path

from harness import Measurement, build, measure, print_against_target

FILES = 20_000
FILES_A_FOLDER = 10
MEAN_BYTES = 10_000
TRIALS = 50
TARGET_SECONDS = 3


def write_root(root: Path) -> int:
    """Shaped like a folder of dependencies: many small files in many folders. Returns their size."""
    chance = random.Random(1)
    size = 0
    for number in range(FILES):
        folder = root / f"package{number // 100}" / f"module{number // FILES_A_FOLDER}"
        folder.mkdir(parents=True, exist_ok=True)
        size += (folder / f"{number}.js").write_bytes(chance.randbytes(int(chance.expovariate(1 / MEAN_BYTES))))
    return size


def write_study(file: Path, roots: list[str]) -> None:
    declaration = {
        "scenarios": [{"id": "echo", "goals": [{"id": "say", "input": "hello"}]}],
        "repetitions": TRIALS,
        "concurrency": 1,
        "roots": roots,
        "arms": {"cat": {"command": ["cat"]}},
        "criteria": [{"id": "same", "assertion": {"equals": "hello"}}],
    }
    file.write_text(json.dumps(declaration))


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    build()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        print(f"{FILES:,} files, {write_root(folder / 'lib') / 1e6:.0f} MB, in the page cache")
        write_study(folder / "bare.json", [])
        write_study(folder / "rooted.json", ["lib"])

        def timed(*words: str) -> Measurement:
            run = measure(folder, *words)
            print(f"{' '.join(words):<36}{run.wall_seconds:6.2f} s wall {run.cpu_seconds:6.2f} s CPU")
            return run

        bare_check, check = timed("check", "bare.json"), timed("check", "rooted.json")
        bare_run, run = timed("execute", "bare.json"), timed("execute", "rooted.json")
        timed("freeze", "rooted.json", "--to", "frozen")
        timed("check", "--closure", "frozen")
    again = (run.cpu_seconds - bare_run.cpu_seconds) - (check.cpu_seconds - bare_check.cpu_seconds)
    print(f"Looking at the root again costs {1000 * again / TRIALS:.0f} ms of CPU a trial, at concurrency 1")
    sys.exit(0 if print_against_target("check", check.wall_seconds, TARGET_SECONDS, "s") else 1)


if __name__ == "__main__":
    main()
