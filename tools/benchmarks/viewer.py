#!/usr/bin/env python3
"""Measure how long `study view` takes to open a result of 100,000 trials, and then a trial of it.

Opening runs from the first request to a new viewer until it has answered with the page and the grid's first rows.
It includes verifying every byte and computing the report, and not the start of Java or a browser's drawing.
Linux only, since the viewer's CPU time is read from /proc. Exits with 1 if a target was missed.
"""

from __future__ import annotations

import argparse
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from pathlib import Path

from harness import STUDY, machine, print_against_target, write_study

SCENARIOS = 50_000
SAMPLES = 50
TARGET_OPEN_MS = 3_000
TARGET_TRIAL_MS = 200
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def make_result(folder: Path) -> Path:
    rows = (
        {"q": f"Q{n}", "a": f"A{n}", "old": f"A{n}" if n % 4 else "no", "new": f"A{n}" if n % 5 else "no"}
        for n in range(SCENARIOS)
    )
    declaration = {
        "arms": {"old": {"recorded": "{{old}}"}, "new": {"recorded": "{{new}}"}},
        "criteria": [{"id": "right", "assertion": {"equals": "{{a}}"}}],
    }
    write_study(folder, rows, declaration)
    subprocess.run([STUDY, "run", "study.json", "--out", "result"], cwd=folder, check=True, stdout=subprocess.DEVNULL)
    return folder / "result"


def fetch_ms(url: str, expected: str) -> float:
    start = time.monotonic()
    with DIRECT.open(url) as reply:
        if expected not in reply.read().decode():
            sys.exit(f"{url} does not say {expected}")
    return 1000 * (time.monotonic() - start)


def cpu_ms(pid: int) -> float:
    user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return 1000 * (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def measure(result: Path) -> bool:
    start = time.monotonic()
    with subprocess.Popen([STUDY, "view", result], stdout=subprocess.PIPE, text=True) as viewer:
        try:
            assert viewer.stdout is not None
            page = viewer.stdout.readline().strip()
            started_ms = 1000 * (time.monotonic() - start)
            rows, trials = (page.replace("/result?", f"/api/{route}?") for route in ("rows", "trials"))
            before = cpu_ms(viewer.pid)
            open_ms = fetch_ms(page, "new is better than old") + fetch_ms(rows, '"Q0"')
            open_cpu_ms = cpu_ms(viewer.pid) - before
            trial_ms = [
                fetch_ms(f"{trials}&repetition=1&scenario={n + 1}", f'"Q{n}"')
                for n in random.Random(0).sample(range(SCENARIOS), SAMPLES)
            ]
            again_ms = fetch_ms(page, "new is better than old")
            search_ms = fetch_ms(f"{rows}&text=nowhere", '"rows":[]')
        finally:
            viewer.terminate()
    print(f"{2 * SCENARIOS:,} recorded trials on {machine()}")
    print(f"{'start':<9}{started_ms:8.1f} ms   until the address is printed")
    open_met = print_against_target("open", open_ms, TARGET_OPEN_MS, "ms")
    print(f"{'its CPU':<9}{open_cpu_ms:8.1f} ms")
    print(f"{'again':<9}{again_ms:8.1f} ms")
    trial_met = print_against_target("trial", max(trial_ms), TARGET_TRIAL_MS, "ms")
    print(f"{'median':<9}{statistics.median(trial_ms):8.1f} ms   of {SAMPLES}, each in both arms; the slowest is above")
    print(f"{'search':<9}{search_ms:8.1f} ms   through every trial")
    return open_met and trial_met


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--keep", type=Path, metavar="DIR", help="make the result in DIR, or use the one there")
    keep: Path | None = parser.parse_args().keep
    with tempfile.TemporaryDirectory() as temporary:
        folder = keep or Path(temporary)
        folder.mkdir(exist_ok=True)
        result = folder / "result"
        sys.exit(0 if measure(result if result.exists() else make_result(folder)) else 1)


if __name__ == "__main__":
    main()
