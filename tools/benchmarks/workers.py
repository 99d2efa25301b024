#!/usr/bin/env python3
"""Measure what a fresh worker costs a trial, in Python, Node and Java.

Each adapter only echoes its input. A short run is subtracted from a long one, which leaves out Study's own start.
Trials run one at a time. Exits with 1 if a trial went wrong or a target was missed.
"""

from __future__ import annotations

import argparse
import os
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

from harness import ROOT, Measurement, build, measure_run, print_against_target, write_study

CLIENTS = ROOT / "clients"
FEW = 10
MORE = 100
TARGET_MILLISECONDS = {"python": 60, "java": 400}

SOURCES = {
    "echo.py": """
from study_worker import Adapter, serve
class Echo(Adapter):
    def execute(self, goal, trial): return goal.input
serve(Echo)
""",
    "echo.mjs": """
import { serve } from "./study-worker.mjs";
serve(() => ({ execute: (goal) => goal.input }));
""",
    "Echo.java": """
import dev.study.adapter.*;
public class Echo implements StudyAdapter {
    public Object execute(Goal goal, Trial trial) { return goal.input(); }
}
""",
}

ARMS: dict[str, object] = {
    "python": {"worker": ["venv/bin/python", "echo.py"]},
    "node": {"worker": ["node", "echo.mjs"]},
    "java": {"java": {"class": "Echo", "classpath": ["classes"]}},
}


def write_adapters(folder: Path) -> None:
    for name, source in SOURCES.items():
        (folder / name).write_text(source)
    for client in (CLIENTS / "python/study_worker.py", CLIENTS / "node/study-worker.mjs"):
        (folder / client.name).write_bytes(client.read_bytes())
    # What is installed in the machine's own Python can slow every start of it.
    venv.create(folder / "venv", symlinks=True)
    api = next((ROOT / ".build/launcher/current").glob("study-adapter-*.jar"))
    subprocess.run(["javac", "-cp", api, "-d", "classes", "Echo.java"], cwd=folder, check=True)


def run(arm: object, trials: int, folder: Path) -> Measurement:
    declaration = {
        "arms": {"echo": arm},
        "criteria": [{"id": "same", "assertion": {"equals": "{{q}}"}}],
        "concurrency": 1,
    }
    write_study(folder, ({"q": f"w{number}"} for number in range(trials)), declaration)
    return measure_run(folder, [trials])


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    build()
    all_met = True
    print(f"CPU time a trial, Study's and the worker's together, on {os.cpu_count()} cores")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_adapters(folder)
        for language, arm in ARMS.items():
            short, long = run(arm, FEW, folder), run(arm, FEW + MORE, folder)
            cpu = (long.cpu_seconds - short.cpu_seconds) * 1000 / MORE
            wall = (long.wall_seconds - short.wall_seconds) * 1000 / MORE
            if language in TARGET_MILLISECONDS:
                all_met &= print_against_target(language, cpu, TARGET_MILLISECONDS[language], "ms")
            else:
                print(f"{language:<9}{cpu:8.1f} ms")
            print(f"{'  wall':<9}{wall:8.1f} ms   at a load of {os.getloadavg()[0]:.1f}")
    sys.exit(0 if all_met else 1)


if __name__ == "__main__":
    main()
