#!/usr/bin/env python3
"""Measure a cluster: how trials that wait on a model scale with workers, and how fast instant trials flow.

The Temporal server, the workers, the coordinator and the model all run on this machine. Each time is the wall time of
one whole `study run`, with workers that have just started. Needs `temporal` on PATH. Exits with 1 on a missed target.
"""

from __future__ import annotations

import argparse
import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from harness import STUDY, build, expect, measure_run, verdict, write_study
from server import instant_model, quiz

SLOTS = 4
WAITING_TRIALS = 1_440
INSTANT_TRIALS = 20_000
TARGET_SPEED_UP = 2.7
TARGET_TRIALS_A_SECOND = 200


@contextmanager
def running(command: list[str], folder: Path) -> Iterator[subprocess.Popen[bytes]]:
    environment = os.environ | {"TEMPORAL_VERSION_CHECK_DISABLED": "1"}
    with subprocess.Popen(
        command, cwd=folder, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    ) as process:
        try:
            yield process
        finally:
            process.terminate()
            process.communicate()


@contextmanager
def temporal(folder: Path) -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = ["temporal", "server", "start-dev", "--ip", "127.0.0.1", "--port", str(port), "--headless"]
    quiet = ["--log-level", "never", "--dynamic-config-value", "frontend.enableServerVersionCheck=false"]
    with running(command + quiet, folder):
        time.sleep(3)
        yield f"127.0.0.1:{port}"


def wall_seconds(folder: Path, address: str, workers: int, trials: int, delay: float) -> float:
    cluster = ["--temporal", address, "--store", "store"]
    with ExitStack() as stack:
        model = stack.enter_context(instant_model(delay))
        for _ in range(workers):
            worker = stack.enter_context(running([str(STUDY), "worker", *cluster, "--slots", str(SLOTS)], folder))
            if worker.stderr is None or b"is ready" not in worker.stderr.readline():
                sys.exit("A worker did not start")
        declaration = {
            "providers": {"lab": {"wire": "openai", "url": model.url}},
            "arms": {"a": {"model": "lab/a"}},
            "criteria": [{"id": "right", "assertion": {"equals": "{{a}}"}}],
        }
        write_study(folder, quiz(trials), declaration)
        run = measure_run(folder, [trials], *cluster)
        expect("Calls", model.calls(), trials)
    return run.wall_seconds


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    build()
    with tempfile.TemporaryDirectory() as name, temporal(Path(name)) as address:
        folder = Path(name)
        (folder / "store").mkdir()
        rate = INSTANT_TRIALS / wall_seconds(folder, address, 3, INSTANT_TRIALS, 0)
        three = wall_seconds(folder, address, 3, WAITING_TRIALS, 1)
        one = wall_seconds(folder, address, 1, WAITING_TRIALS, 1)
    scales, flows = one / three >= TARGET_SPEED_UP, rate >= TARGET_TRIALS_A_SECOND
    print(f"{WAITING_TRIALS:,} trials of 1 s, {SLOTS} slots a worker: one worker {one:.1f} s, three {three:.1f} s")
    print(f"speed-up {one / three:.2f}, target {TARGET_SPEED_UP}: {verdict(scales)}")
    print(f"{INSTANT_TRIALS:,} instant trials on three workers")
    print(f"{rate:.0f} a second, target {TARGET_TRIALS_A_SECOND}: {verdict(flows)}")
    sys.exit(0 if scales and flows else 1)


if __name__ == "__main__":
    main()
