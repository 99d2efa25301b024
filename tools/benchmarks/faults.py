#!/usr/bin/env python3
"""Measure Study, Inspect and promptfoo at their defaults against a local server with a hosted provider's habits.

Each job is one model and exact-match grading. No tool is told how many requests to send at once, or how to retry. A row
gives the wall time from the command's start, the trials that ended with the right answer, and the requests sent.

The peers are installed in .build/peers on first use, as by peers.py, and everything is then measured with loopback as
the only network. `--tools study` needs neither. All jobs for all tools take about half an hour.
Exits with 1 if Study lost a trial or missed a target.
"""

from __future__ import annotations

import argparse
import json
import random
import subprocess
import sys
import tempfile
import threading
import time
from dataclasses import dataclass
from http import HTTPStatus
from pathlib import Path

import contenders
import isolation
from contenders import INSPECT_TASK, INSTALLED, OURS, Entry, Place
from harness import STUDY, build, machine, verdict, write_rows, write_study
from server import Handler, Server, quiz, streamed, whole

MODEL = "sound"
LONGEST_SECONDS = 1200
CALLS_BEFORE_OUTAGE = 100
RATE_WINDOW_SECONDS = 30


@dataclass(frozen=True)
class Job:
    title: str
    calls: int
    delay: float = 0.1
    most_at_once: int | None = None
    slots: int | None = None
    """The server works on so many, and the rest wait."""
    broken_share: float = 0
    outage_seconds: float = 0
    most_in_window: int | None = None
    target_seconds: float | None = None


JOBS = {
    "crowded": Job("600 calls of 1 s; 429 above 60 at once", 600, delay=1, most_at_once=60, target_seconds=12.5),
    "cut": Job("400 calls; 5% closed early and 5% cut", 400, broken_share=0.1),
    "outage": Job("400 calls; 40 s of 502", 400, outage_seconds=40),
    "limited": Job("300 calls; 100 in 30 s, no Retry-After", 300, most_in_window=100),
    "queue": Job("200 calls of 0.5 s; 4 at once, and the rest queue", 200, delay=0.5, slots=4),
}


class FaultyServer(Server):
    def __init__(self, job: Job) -> None:
        super().__init__(job.delay, "")
        self.RequestHandlerClass = FaultyHandler
        self.job = job
        self.dice = random.Random(1)
        self.slots = threading.Semaphore(job.slots or job.calls)
        self.began: float | None = None
        self.outage_ends: float | None = None
        self.served: dict[int, int] = {}

    def refusal(self) -> HTTPStatus | None:
        """Called under the lock, once for each request."""
        job, now = self.job, time.monotonic()
        self.calls += 1
        self.began = self.began or now
        if job.outage_seconds and self.calls == CALLS_BEFORE_OUTAGE:
            self.outage_ends = now + job.outage_seconds
        if self.outage_ends and now < self.outage_ends:
            return HTTPStatus.BAD_GATEWAY
        window = int((now - self.began) // RATE_WINDOW_SECONDS)
        if self.waiting == job.most_at_once or self.served.get(window, 0) == job.most_in_window:
            return HTTPStatus.TOO_MANY_REQUESTS
        self.served[window] = self.served.get(window, 0) + 1
        self.waiting += 1
        return None


class FaultyHandler(Handler):
    server: FaultyServer

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server = self.server
        with server.lock:
            refusal, roll = server.refusal(), server.dice.random()
        if refusal:
            self.reply("application/json", json.dumps({"error": {"message": refusal.phrase}}), refusal)
            return
        with server.slots:
            time.sleep(server.delay)
        with server.lock:
            server.waiting -= 1
        kind, write = ("text/event-stream", streamed) if request.get("stream") else ("application/json", whole)
        text = write(request, "")
        if roll >= server.job.broken_share:
            self.reply(kind, text)
            return
        self.close_connection = True
        if roll >= server.job.broken_share / 2:
            self.reply(kind, text, cut_at=len(text) // 3)


def study(job: Job, place: Place) -> Entry:
    declaration = {
        "providers": {"lab": {"wire": "openai", "url": place.url}},
        "arms": {MODEL: {"model": f"lab/{MODEL}"}},
        "criteria": [{"id": "right", "assertion": {"equals": "{{a}}"}}],
    }
    write_study(place.folder, quiz(job.calls), declaration)

    def right(report: bytes) -> int:
        return int(json.loads(report)["scores"][0]["achieved"]) if report else 0

    return Entry([STUDY, "run", "study.json", "--format", "json"], right)


def promptfoo(job: Job, place: Place) -> Entry:
    write_rows(place.folder / "tests.jsonl", ({"vars": row} for row in quiz(job.calls)))
    configuration = {
        "prompts": ["{{q}}"],
        "providers": [{"id": f"openai:chat:{MODEL}", "config": {"apiBaseUrl": place.url, "apiKey": "none"}}],
        "defaultTest": {"assert": [{"type": "equals", "value": "{{a}}"}]},
        "tests": "file://tests.jsonl",
    }
    (place.folder / "promptfooconfig.json").write_text(json.dumps(configuration))
    off = {f"PROMPTFOO_DISABLE_{name}": "true" for name in ("TELEMETRY", "UPDATE", "SHARING", "REMOTE_GENERATION")}
    command = [str(INSTALLED / "promptfoo/node_modules/.bin/promptfoo"), "eval", "--no-table", "--no-share"]
    return Entry(command, contenders.passed_in_promptfoo, off)


def inspect(job: Job, place: Place) -> Entry:
    write_rows(place.folder / "rows.jsonl", quiz(job.calls))
    (place.folder / "task.py").write_text(INSPECT_TASK)
    flags = [f"--model=openai-api/lab/{MODEL}", "--display=none", "--log-format=json"]
    command = [str(INSTALLED / "inspect/bin/inspect"), "eval", "task.py", *flags]
    variables = {"LAB_BASE_URL": place.url, "LAB_API_KEY": "none"}
    return Entry(command, lambda _: contenders.right_in_inspect(place.folder), variables)


TOOLS = {OURS: study, "inspect": inspect, "promptfoo": promptfoo}


def run(tool: str, job: Job) -> bool:
    """Prints one row, and says whether it met the targets that Study has."""
    with FaultyServer(job) as server, tempfile.TemporaryDirectory() as name:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        folder = Path(name)
        entry = TOOLS[tool](job, Place(folder, f"http://127.0.0.1:{server.server_port}/v1"))
        variables = contenders.environment(folder / "home") | entry.variables
        start = time.monotonic()
        try:
            done = subprocess.run(
                entry.command, cwd=folder, env=variables, capture_output=True, timeout=LONGEST_SECONDS
            )
        except subprocess.TimeoutExpired:
            print(f"  {tool:<10} did not end in {LONGEST_SECONDS} s", flush=True)
            return False
        finally:
            end = time.monotonic()
            server.shutdown()
        right = entry.right(done.stdout)
    after = end - server.outage_ends if server.outage_ends else 0
    met = right == job.calls and end - start <= (job.target_seconds or LONGEST_SECONDS) and after <= 10
    remarks = [f"{after:.1f} s after the outage"] * (after > 0) + [verdict(met)] * (tool == OURS)
    row = f"  {tool:<10}{end - start:7.1f} s {right:5} finished {server.calls:5} sent  {', '.join(remarks)}"
    print(row.rstrip(), flush=True)
    return met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--tools", nargs="+", choices=list(TOOLS), default=list(TOOLS))
    parser.add_argument("--jobs", nargs="+", choices=list(JOBS), default=list(JOBS))
    arguments = parser.parse_args()
    if not isolation.inside():
        build()
        contenders.install(arguments.tools)
        if arguments.tools != [OURS]:
            isolation.enter()
    print(machine())
    met = True
    for job in (JOBS[name] for name in arguments.jobs):
        print(job.title)
        for tool in arguments.tools:
            met &= run(tool, job) or tool != OURS
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
