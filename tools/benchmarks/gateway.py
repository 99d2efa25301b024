#!/usr/bin/env python3
"""Measure what the gateway adds before a stream's first chunk, and how fast a replay runs.

The study's agent is this script. It takes turns at a streamed request straight to the server, the same request through
the gateway, and an fsync beside the result, so that all three meet the same machine. No request is dropped as warm-up.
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
from collections import defaultdict
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path
from statistics import median
from urllib.parse import urlsplit

from harness import STUDY, build, machine, verdict
from server import instant_model

CALLS = 2_000
TARGET_ADDED_MS = 2
JOURNAL_ROW = b"x" * 300 + b"\n"


def milliseconds_since(start: float) -> float:
    return (time.perf_counter() - start) * 1000


class Client:
    def __init__(self, base_url: str) -> None:
        url = urlsplit(base_url)
        self.path = f"{url.path}/chat/completions"
        self.connection = HTTPConnection(url.netloc)

    def stream(self, number: int) -> tuple[float, float]:
        """The milliseconds to the first chunk and to the end."""
        request = {"model": "instant", "stream": True, "messages": [{"role": "user", "content": f"Q{number}"}]}
        body = json.dumps(request).encode()
        start = time.perf_counter()
        self.connection.request("POST", self.path, body)
        reply = self.connection.getresponse()
        first = reply.readline()
        to_first = milliseconds_since(start)
        rest = reply.read()
        if f'"A{number}"'.encode() not in first or not rest.endswith(b"[DONE]\n\n"):
            sys.exit(f"Unexpected reply: {first + rest!r}")
        return to_first, milliseconds_since(start)


def agent(server_url: str, folder: Path) -> None:
    clients = {"direct": Client(server_url), "gateway": Client(os.environ["OPENAI_BASE_URL"])}
    times: defaultdict[str, list[float]] = defaultdict(list)
    with (folder / "fsync-probe").open("wb", buffering=0) as probe:
        for number in range(CALLS):
            for name, client in clients.items():
                first, whole = client.stream(number)
                times[f"{name} first"].append(first)
                times[f"{name} whole"].append(whole)
            probe.write(JOURNAL_ROW)
            start = time.perf_counter()
            os.fsync(probe.fileno())
            times["fsync"].append(milliseconds_since(start))
    (folder / "medians.json").write_text(json.dumps({name: median(values) for name, values in times.items()}))


@dataclass(frozen=True)
class Run:
    medians: dict[str, float]
    wall_seconds: float


def run_study(folder: Path, *flags: str) -> Run:
    medians = folder / "medians.json"
    medians.unlink(missing_ok=True)
    start = time.monotonic()
    report = subprocess.run([STUDY, "run", "study.json", *flags], cwd=folder, stdout=subprocess.PIPE, text=True)
    if report.returncode != 0 or not medians.exists():
        sys.exit(f"The study did not complete:\n{report.stdout}")
    return Run(json.loads(medians.read_text()), time.monotonic() - start)


def write_study(folder: Path, url: str) -> None:
    command = [sys.executable, str(Path(__file__).resolve()), "--agent", url, str(folder)]
    declaration = {
        "scenarios": [{"id": "calls", "goals": [{"id": "all", "input": "go"}]}],
        "providers": {"lab": {"wire": "openai", "url": url}},
        "arms": {"agent": {"command": command, "provider": "lab"}},
        "bounds": {"goal": {"calls": CALLS}},
        "criteria": [{"id": "metered", "assertion": {"within": {"calls": CALLS}}}],
    }
    (folder / "study.json").write_text(json.dumps(declaration, indent=2))


def row(name: str, value: float, unit: str = "ms", met: bool | None = None, target: str = "") -> None:
    against = "" if met is None else f"  target {target}: {verdict(met)}"
    print(f"  {name:<28}{value:7.2f} {unit}{against}")


def measure() -> bool:
    build()
    # Results lie beside a study, and the system's temporary folder may be memory, where an fsync is free.
    with instant_model() as model, tempfile.TemporaryDirectory(dir=".") as name:
        folder = Path(name).resolve()
        write_study(folder, model.url)
        live = run_study(folder, "--out", "live")
        replay = run_study(folder, "--replay", "live")
        if model.calls() != 3 * CALLS:
            sys.exit(f"The server saw {model.calls():,} calls, not {3 * CALLS:,}: replay should send none")
    added = live.medians["gateway first"] - live.medians["direct first"] - live.medians["fsync"]
    quick, replay_quick = added <= TARGET_ADDED_MS, replay.wall_seconds <= live.wall_seconds
    print(f"{CALLS:,} streamed calls, one at a time, on {machine()}")
    print("Median time to the first chunk")
    row("through the gateway", live.medians["gateway first"])
    row("straight from the server", live.medians["direct first"])
    row("one fsync", live.medians["fsync"])
    row("added besides the fsync", added, met=quick, target=f"at most {TARGET_ADDED_MS}")
    print("Median time to the whole reply")
    row("through the gateway", live.medians["gateway whole"])
    row("straight from the server", replay.medians["direct whole"])
    row("replayed", replay.medians["gateway whole"])
    print("The whole study")
    row("against the instant server", live.wall_seconds, "s")
    row("replayed", replay.wall_seconds, "s", replay_quick, "no slower")
    return quick and replay_quick


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--agent", nargs=2, help=argparse.SUPPRESS)
    if playing := parser.parse_args().agent:
        agent(playing[0], Path(playing[1]))
    elif not measure():
        sys.exit(1)


if __name__ == "__main__":
    main()
