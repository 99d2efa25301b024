#!/usr/bin/env python3
"""Kill real `study` processes with SIGKILL at seeded random moments, and check what carrying on leads to.

The seeds take turns at execute, resume, grade, label and freeze. Carrying on must end in what an unkilled run makes, or
in a clear refusal. No limit may be passed by the server's own count, no stored reply paid for twice, nothing half-made
accepted, and no process left. A seed fixes the case and the moment, but not how Study's threads interleave.

Linux only. Keeps the folder of each fault, with a log.txt, and then exits with 1.
"""

from __future__ import annotations

import argparse
import gzip
import hashlib
import json
import random
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from kill_process import STUDY, Ending, Fault, Moment, require, study, succeed
from kill_subject import ROOMY_LIMIT, TIGHT_LIMIT, Model, question, scripted_model, write_study

EXECUTE = ("execute", "study.json", "--out", "result")
RESUME = ("resume", "result")
GRADE = ("grade", "result")
FREEZE = ("freeze", "study.json", "--to", "frozen")
DRAWS = 10


def lines(file: Path) -> list[Any]:
    return [json.loads(line) for line in file.read_text().splitlines()]


def digests(folder: Path) -> dict[str, str]:
    """Of every file but the unfinished work in local/."""
    files = {str(file.relative_to(folder)): file for file in folder.rglob("*") if file.is_file()}
    return {
        name: hashlib.sha256(file.read_bytes()).hexdigest()
        for name, file in files.items()
        if not name.startswith("local/")
    }


def judgments(folder: Path) -> list[Any]:
    (file,) = folder.glob("result/gradings/*/judgments.jsonl")
    return lines(file)


def stored_replies(result: Path) -> set[tuple[str, str]]:
    stored = set()
    for segment in result.glob("journal/*.jsonl"):
        for line in segment.read_bytes().split(b"\n")[:-1]:  # what follows the last line end is torn
            row = json.loads(line)
            if row["type"] == "exchange":
                data = row.get("data") or json.loads(gzip.decompress((result / "blobs" / row["blob"]).read_bytes()))
                if data["status"] == 200 and data["failure"] is None:
                    stored.add(question(json.loads(data["request"]["text"])))
    return stored


@dataclass(frozen=True)
class Step:
    """A command that was not killed, and the folder before and after it."""

    words: tuple[str, ...]
    before: Path
    after: Path
    writes: int


def step(before: Path, name: str, *words: str) -> Step:
    after = shutil.copytree(before, before.with_name(name))
    return Step(words, before, after, succeed(after, *words).writes)


def write_labels(graded: Path) -> str:
    """Returns the grading that they are for."""
    (grading,) = graded.glob("result/gradings/*")
    labels = {
        "packet": json.loads((grading / "grading.json").read_text())["packet"],
        "labeler": "script",
        "version": "1",
        "created": "2026-01-01T00:00:00Z",
        "usage": [],
        "judgments": [
            {"item": row["item"], "verdict": "achieved", "method": "model", "reason": "scripted"}
            for row in lines(grading / "packet.jsonl")
        ],
    }
    (graded / "labels.json").write_text(json.dumps(labels))
    return grading.name


class Unkilled:
    """What each verb makes when it is left alone, and how many writes that takes."""

    def __init__(self, folder: Path) -> None:
        declared = folder / "declared"
        declared.mkdir(parents=True)
        self.launcher_writes = succeed(declared, "--version").writes
        with scripted_model() as model:
            write_study(declared, model.url, ROOMY_LIMIT)
            self.execute = step(declared, "executed", *EXECUTE)
        self.grade = step(self.execute.after, "graded", *GRADE)
        label = ("label", "result", "--grading", write_labels(self.grade.after))
        self.labels = [
            step(self.grade.after, "labelled", *label, "--labels", "labels.json"),
            step(self.grade.after, "sampled", *label, "--sample", "4", "--seed", "1"),
        ]
        self.freeze = step(declared, "frozen", *FREEZE)


class EndedFirst(Exception):
    """The process ended before its moment, so the case is drawn again."""


@dataclass(frozen=True)
class Case:
    """Each verb's method returns what the kill left, and what carrying on led to."""

    folder: Path
    chance: random.Random
    unkilled: Unkilled

    def kill(self, words: tuple[str, ...], writes: int) -> None:
        if self.chance.random() < 0.05:
            moment = Moment(0, self.chance.uniform(0, 0.5))  # while it starts
        else:
            first = min(self.unkilled.launcher_writes, writes)
            moment = Moment(self.chance.randint(first, writes), self.chance.uniform(0, 0.003))
        if not study(self.folder, *words, moment=moment).killed:
            raise EndedFirst

    def execute(self) -> str:
        return self.series([1])

    def resume(self) -> str:
        return self.series([0.7, 0.7])

    def series(self, shares: list[float]) -> str:
        """Kills a run and then each resume, within these shares of a whole run's writes."""
        result, tight = self.folder / "result", self.chance.random() < 1 / 3
        limit = TIGHT_LIMIT if tight else ROOMY_LIMIT
        with scripted_model() as model:
            write_study(self.folder, model.url, limit)
            stored = []
            for words, share in zip((EXECUTE, RESUME), shares, strict=False):
                if words == RESUME and not any(result.glob("journal/*")):
                    raise EndedFirst
                self.kill(words, int(share * self.unkilled.execute.writes))
                stored.append((stored_replies(result), len(model.asked)))
            sealed = (result / "seal.json").exists()
            left = "whole" if sealed else "part" if result.exists() else "nothing"
            if left == "part" and self.chance.random() < 1 / 4:
                study(self.folder, *GRADE).refusal()
            ending = study(self.folder, *(RESUME if result.exists() else EXECUTE))
            require(model.tokens() <= limit, f"the server counted {model.tokens()} tokens under a limit of {limit}")
            for replies, calls in stored:
                twice = replies.intersection(model.asked[calls:])
                require(not twice, f"stored replies were paid for again: {twice}")
            return f"{left}, {self.check_series(ending, model, sealed, tight)}"

    def check_series(self, ending: Ending, model: Model, sealed_before: bool, tight: bool) -> str:
        if not (self.folder / "result/seal.json").exists():
            message = ending.refusal()
            require(not model.asked, f"a result that was paid for cannot be finished: {message}")
            return f"refused ({message.split()[0]})"
        if sealed_before and ending.code != 0 and not ending.output:
            ending.refusal()
        else:
            require(ending.code == (1 if tight else 0), f"it exited with {ending.code}: {ending.errors[-500:]}")
        succeed(self.folder, *GRADE)
        succeed(self.folder, "verify", "result")
        actual, expected = judgments(self.folder), judgments(self.unkilled.grade.after)
        require(len(actual) == len(expected), f"there are {len(actual)} judgments, not {len(expected)}")
        for ours, theirs in zip(actual, expected, strict=True):
            # Which trials the limit cuts short differs from run to run.
            require(ours == theirs or (tight and ours["verdict"] == "unknown"), f"{ours} should be {theirs}")
        return "correct up to the limit" if tight else "correct"

    def grade(self) -> str:
        return self.grading(self.unkilled.grade)

    def label(self) -> str:
        return self.grading(self.chance.choice(self.unkilled.labels))

    def grading(self, unkilled: Step) -> str:
        shutil.copytree(unkilled.before, self.folder, dirs_exist_ok=True)
        result, expected = self.folder / "result", digests(unkilled.after / "result")
        entries = set(result.rglob("*"))
        self.kill(unkilled.words, unkilled.writes)
        found = digests(result)
        left = "whole" if found == expected else "nothing" if set(result.rglob("*")) == entries else "part"
        for grading in result.glob("gradings/*"):
            whole = digests(unkilled.after / "result/gradings" / grading.name)
            require(whole and digests(grading) == whole, f"the grading {grading.name} is half-made")
        succeed(self.folder, *unkilled.words)
        differing = {name for name, _ in digests(result).items() ^ expected.items()}
        require(not differing, f"these files are not as an unkilled run leaves them: {differing}")
        succeed(self.folder, "verify", "result")
        return f"{left}, correct"

    def freeze(self) -> str:
        unkilled = self.unkilled.freeze
        shutil.copytree(unkilled.before, self.folder, dirs_exist_ok=True)
        frozen, expected = self.folder / "frozen", digests(unkilled.after / "frozen")
        entries = set(self.folder.iterdir())
        self.kill(FREEZE, unkilled.writes)
        if not frozen.exists():
            left = "nothing" if set(self.folder.iterdir()) == entries else "part"
            succeed(self.folder, *FREEZE)
            require(digests(frozen) == expected, "the closure is not as an unkilled freeze makes it")
            return f"{left}, correct"
        if digests(frozen) == expected:
            succeed(self.folder, "check", "--closure", "frozen")
            return "whole, correct"
        study(self.folder, "check", "--closure", "frozen").refusal()
        return f"part, refused ({study(self.folder, *FREEZE).refusal().split()[0]})"


VERBS: list[Callable[[Case], str]] = [Case.execute, Case.resume, Case.grade, Case.label, Case.freeze]


def outcome(verb: Callable[[Case], str], case: Case) -> str:
    for _ in range(DRAWS):
        case.folder.mkdir()
        with suppress(EndedFirst):
            return verb(case)
        shutil.rmtree(case.folder)
    raise Fault(f"it ended before each of {DRAWS} moments, so it was never killed")


def run_case(seed: int, folder: Path, unkilled: Unkilled) -> tuple[str, str]:
    verb, case = VERBS[seed % len(VERBS)], Case(folder / f"seed-{seed}", random.Random(seed), unkilled)
    try:
        said = outcome(verb, case)
    except Fault as fault:
        print(f"seed {seed} {verb.__name__}: FAULT {fault}\n  kept in {case.folder}", flush=True)
        return verb.__name__, "FAULT"
    print(f"seed {seed} {verb.__name__}: {said}", flush=True)
    shutil.rmtree(case.folder)
    return verb.__name__, said


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--cases", type=int, default=200, help="default: 200")
    parser.add_argument("--seed", type=int, default=0, help="the first case's; the rest count on from it")
    parser.add_argument("--jobs", type=int, default=2, help="cases at once (default: 2)")
    arguments = parser.parse_args()
    subprocess.run([STUDY, "--version"], check=True)  # the launcher builds now, and is not killed at that
    folder = Path(tempfile.mkdtemp(prefix="study-kills-")).resolve()
    try:
        unkilled = Unkilled(folder / "unkilled")
    except Fault as fault:
        sys.exit(f"Before any kill, in {folder}: {fault}")
    seeds = range(arguments.seed, arguments.seed + arguments.cases)
    with ThreadPoolExecutor(arguments.jobs) as pool:
        counts = Counter(pool.map(lambda seed: run_case(seed, folder, unkilled), seeds))
    print("\nKills, by verb, by what they left, and by what carrying on led to")
    for (verb, said), count in sorted(counts.items()):
        print(f"{count:5}  {verb:<9}{said}")
    if any(said == "FAULT" for _, said in counts):
        sys.exit(1)
    shutil.rmtree(folder)


if __name__ == "__main__":
    main()
