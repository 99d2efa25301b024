#!/usr/bin/env python3
"""Measure Study beside promptfoo, Inspect and a bare HTTP client, and by itself on large jobs.

All get the same job from the same local server: two models, exact-match grading and no cache. Study keeps its defaults,
and contenders.py names the peers' settings. The server's count and each tool's own scores must be right, or its cost is
not shown. CPU and memory are those of a tool's whole process tree. Short jobs give the median of several runs.

The peers are installed in .build/peers on first use. Everything is then measured with loopback as the only network.
Needs Linux with `unshare` and `ip`, 5 GB of disk, and for promptfoo Node 22.22 or later, on PATH or in
.build/peers/node/bin. Exits with 1 if a job went wrong or a target was missed.
"""

from __future__ import annotations

import argparse
import os
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import median

import contenders
import isolation
from contenders import BARE, CONTENDERS, MODELS, OURS, PEERS, Job, Place
from harness import ROOT, STUDY, achieved, build, machine, verdict, write_study
from isolation import Cost, Failed, measure_tree
from server import instant_model, noise, prose, quiz, right_answers

MANY = Job(calls=10_000, concurrency=32)
WAITING = Job(calls=1_000, concurrency=64, delay=0.2)
SMALLEST = Job(calls=2, concurrency=2)
LARGE_OUTPUTS = 2_000
OUTPUT_BYTES = 1_000_000
VERIFIED_OUTPUTS = 500  # each is stored as a reply and as a product
SMALL_HEAP = {"STUDY_JAVA_OPTIONS": "-Xmx256m"}


def require(what: str, actual: object, expected: object) -> None:
    if actual != expected:
        raise Failed(f"{what}: expected {expected}, but got {actual}")


def medians(costs: list[Cost]) -> Cost:
    return Cost(
        median(cost.wall_seconds for cost in costs),
        median(cost.cpu_seconds for cost in costs),
        median(cost.peak_mib for cost in costs),
    )


def show(name: str, cost: Cost, remark: str = "") -> Cost:
    figures = f"{cost.wall_seconds:8.2f} s wall {cost.cpu_seconds:8.2f} s CPU {cost.peak_mib:6.0f} MiB"
    print(f"  {name:<22}{figures}  {remark}".rstrip(), flush=True)
    return cost


@dataclass(frozen=True)
class Row:
    job: str
    finding: str
    met: bool | None  # None when the tools to compare were left out


def ratio_row(job: str, unit: str, figures: dict[str, float], rivals: tuple[str, ...], target: float) -> Row:
    """Study against the best of the rivals that were measured."""
    best = min((name for name in rivals if name in figures), key=figures.__getitem__, default=None)
    if best is None or OURS not in figures:
        return Row(job, f"needs {OURS} and {' or '.join(rivals)}", None)
    ratio = figures[OURS] / figures[best]
    both = f"{figures[OURS]:.2f} {unit} against {figures[best]:.2f} for {best}"
    return Row(job, f"{both}: ratio {ratio:.3f}, target at most {target:.3g}", ratio <= target)


@dataclass(frozen=True)
class Bench:
    folder: Path
    tools: list[str]
    scale: float
    runs: int

    def scaled(self, calls: int) -> int:
        return len(MODELS) * max(1, round(calls * self.scale / len(MODELS)))

    def environment(self) -> dict[str, str]:
        return contenders.environment(self.folder / "home")

    def once(self, tool: str, job: Job, variables: dict[str, str] | None = None) -> tuple[Cost, int]:
        """The cost, and the most calls that the server held at once."""
        with instant_model(job.delay) as model, tempfile.TemporaryDirectory(dir=self.folder) as name:
            entry = CONTENDERS[tool](job, Place(Path(name), model.url))
            environment = self.environment() | entry.variables | (variables or {})
            output, cost = measure_tree(entry.command, Path(name), environment)
            require(f"Calls by {tool}", model.calls(), job.calls)
            right = sum(right_answers(each, job.questions) for each in MODELS)
            require(f"Right answers by {tool}", entry.right(output), right)
            return cost, model.most_at_once()

    def compare(self, job: Job, runs: int) -> dict[str, Cost]:
        """The tools take turns, so that a change in the machine's load meets them all."""
        print(f"{job}, {'one run' if runs == 1 else f'the median of {runs} runs'}, on {machine()}", flush=True)
        rounds = [{tool: self.once(tool, job) for tool in self.tools} for _ in range(runs)]
        costs = {}
        for tool in self.tools:
            remark = f"{max(each[tool][1] for each in rounds)} at once" if job.delay else ""
            costs[tool] = show(tool, medians([each[tool][0] for each in rounds]), remark)
        return costs

    def many(self) -> list[Row]:
        job = replace(MANY, calls=self.scaled(MANY.calls))
        costs = self.compare(job, 1)
        cpu = {tool: cost.cpu_seconds for tool, cost in costs.items()}
        memory = {tool: cost.peak_mib for tool, cost in costs.items()}
        return [
            ratio_row(f"{job}, CPU", "s", cpu, PEERS, 1 / 10),
            ratio_row("The same, peak memory", "MiB", memory, PEERS, 2 / 3),
        ]

    def wall(self, job: Job, rivals: tuple[str, ...], target: float) -> list[Row]:
        seconds = {tool: cost.wall_seconds for tool, cost in self.compare(job, self.runs).items()}
        return [ratio_row(f"{job}, wall", "s", seconds, rivals, target)]

    def waiting(self) -> list[Row]:
        return self.wall(replace(WAITING, calls=self.scaled(WAITING.calls)), (BARE,), 1.4)

    def smallest(self) -> list[Row]:
        return self.wall(SMALLEST, PEERS, 1 / 2)

    def tenfold(self) -> list[Row]:
        base = self.scaled(MANY.calls)
        print(f"Study in a 256 MiB heap, on {machine()}", flush=True)
        few, lots = (
            show(f"{calls:,} calls", self.once(OURS, replace(MANY, calls=calls), SMALL_HEAP)[0]).cpu_seconds
            for calls in (base, 10 * base)
        )
        fewer = f"{base:,} calls"
        return [ratio_row(f"{10 * base:,} calls in a 256 MiB heap, CPU", "s", {OURS: lots, fewer: few}, (fewer,), 11)]

    def large(self) -> list[Row]:
        calls = self.scaled(LARGE_OUTPUTS)
        job = f"{calls:,} outputs of 1 MB: run, resume, grade, report"
        print(f"{job}, on {machine()}", flush=True)
        environment = self.environment() | SMALL_HEAP
        with instant_model(0, prose(OUTPUT_BYTES)) as model, tempfile.TemporaryDirectory(dir=self.folder) as name:
            folder = Path(name)
            write_large_study(folder, model.url, calls)
            run: list[str | Path] = [STUDY, "run", "study.json", "--out", "result"]
            _, cost = measure_tree(run, folder, environment, exit_code=130, stop_when=lambda: model.calls() > calls / 3)
            costs = [show("run", cost, f"interrupted after {model.calls():,} calls")]
            for words in ("resume", "grade", "report --format html", "report --format json"):
                output, cost = measure_tree([STUDY, *words.split(), "result"], folder, environment)
                costs.append(show(words, cost))
            output, cost = measure_tree(
                [STUDY, "run", "study.json", "--reuse", "result", "--format", "json"], folder, environment
            )
            costs.append(show("run --reuse", cost, "to its end, with its page"))
            require("Right answers", achieved(output), [right_answers(each, calls // len(MODELS)) for each in MODELS])
            if not calls <= model.calls() <= calls + MANY.concurrency:  # those in flight may be sent again
                raise Failed(f"The server saw {model.calls():,} calls for {calls:,} outputs")
        peak = max(cost.peak_mib for cost in costs)
        return [Row(job, f"{peak:.0f} MiB resident at most, target a 256 MiB heap", True)]

    def verify(self) -> list[Row]:
        environment = self.environment()
        with instant_model(0, noise(OUTPUT_BYTES)) as model, tempfile.TemporaryDirectory(dir=self.folder) as name:
            write_large_study(Path(name), model.url, self.scaled(VERIFIED_OUTPUTS))
            measure_tree([STUDY, "execute", "study.json", "--out", "result"], Path(name), environment)
            result = Path(name) / "result"
            size = sum(file.stat().st_size for file in result.rglob("*") if file.is_file())
            job = f"verify of {size / 1e9:.2f} GB, wall"
            print(f"{job}, from the page cache, the median of {self.runs} runs, on {machine()}", flush=True)
            commands: dict[str, list[str | Path]] = {
                OURS: [STUDY, "verify", result],
                "sha256sum": ["sha256sum", "--check", "--quiet", "SHA256SUMS"],
            }
            rounds = [
                {tool: measure_tree(command, result, environment)[1] for tool, command in commands.items()}
                for _ in range(self.runs)
            ]
        seconds = {tool: show(tool, medians([each[tool] for each in rounds])).wall_seconds for tool in commands}
        return [ratio_row(job, "s", seconds, ("sha256sum",), 1.5)]


def write_large_study(folder: Path, url: str, calls: int) -> None:
    """The answer is at the end of each output, so grading reads it all."""
    declaration = contenders.declaration(url, MANY.concurrency, {"contains": "{{a}}"})
    write_study(folder, quiz(calls // len(MODELS)), declaration)


COMPARED: dict[str, Callable[[Bench], list[Row]]] = {
    "many": Bench.many,
    "waiting": Bench.waiting,
    "smallest": Bench.smallest,
}
ROWS = COMPARED | {"tenfold": Bench.tenfold, "large": Bench.large, "verify": Bench.verify}


def measure(bench: Bench, names: list[str]) -> list[Row]:
    for tool in bench.tools:
        bench.once(tool, SMALLEST)  # a first start compiles, makes databases and fills the page cache
    rows = []
    for name in names:
        try:
            rows += ROWS[name](bench)
        except Failed as failure:
            print(failure, file=sys.stderr, flush=True)
            rows.append(Row(name, "the job went wrong", False))
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=list(ROWS), help="default: all")
    parser.add_argument("--tools", nargs="+", choices=CONTENDERS, default=list(CONTENDERS), help="default: all")
    parser.add_argument("--scale", type=float, default=1, help="multiplies each job's size; the targets are for 1")
    parser.add_argument("--runs", type=int, default=3, help="how often a short job is run (default: 3)")
    arguments = parser.parse_args()
    if arguments.runs < 1 or arguments.scale <= 0:
        parser.error("--runs and --scale must be above 0")
    tools = arguments.tools if COMPARED.keys() & arguments.rows else [OURS]
    if not isolation.inside():
        build()
        contenders.install(tools)
        if options := os.environ.get("STUDY_JAVA_OPTIONS"):
            print(f"Study does not keep its defaults: STUDY_JAVA_OPTIONS={options}")
        isolation.enter()
    # The system's temporary folder may be memory, where an fsync is free.
    with tempfile.TemporaryDirectory(dir=ROOT / ".build") as name:
        try:
            rows = measure(Bench(Path(name), tools, arguments.scale, arguments.runs), arguments.rows)
        except Failed as failure:
            sys.exit(str(failure))
    print()
    for row in rows:
        print(f"{'skipped' if row.met is None else verdict(row.met):<8}{row.job}: {row.finding}")
    sys.exit(1 if any(row.met is False for row in rows) else 0)


if __name__ == "__main__":
    main()
