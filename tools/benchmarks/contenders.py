"""The tools that peers.py compares: how each is installed, given the job, and asked for its scores."""

from __future__ import annotations

import json
import os
import re
import subprocess
import sys
import venv
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from harness import ROOT, STUDY, achieved, write_rows, write_study
from server import FLAWED, quiz

OURS, BARE = "study", "bare"
PEERS = ("promptfoo", "promptfoo-disk", "inspect")
MODELS = (FLAWED, "sound")
INSTALLED = ROOT / ".build/peers"
PINS = {"promptfoo": ["promptfoo@0.126.0"], "inspect": ["inspect-ai==0.3.299", "openai==3.76.1"]}
LEAST_NODE = (22, 22)


@dataclass(frozen=True)
class Job:
    calls: int
    concurrency: int
    delay: float = 0

    @property
    def questions(self) -> int:
        return self.calls // len(MODELS)

    def __str__(self) -> str:
        each = f" of {self.delay * 1000:.0f} ms" if self.delay else ""
        return f"{self.calls:,} calls{each}, concurrency {self.concurrency}"


@dataclass(frozen=True)
class Place:
    folder: Path
    url: str


@dataclass(frozen=True)
class Entry:
    command: Sequence[str | Path]
    right: Callable[[bytes], int]
    """From the command's output or files: how many answers it found right."""
    variables: dict[str, str] = field(default_factory=dict)


def search_path() -> str:
    return f"{INSTALLED / 'node/bin'}{os.pathsep}{os.environ['PATH']}"


def environment(home: Path) -> dict[str, str]:
    """None of the user's keys, proxies or settings, but for those that choose and tune Java."""
    home.mkdir(exist_ok=True)
    java = {name: os.environ[name] for name in ("JAVA_HOME", "STUDY_JAVA_OPTIONS") if name in os.environ}
    return java | {"PATH": search_path(), "HOME": str(home), "LANG": "C.UTF-8"}


def install_promptfoo(folder: Path) -> None:
    with_node = os.environ | {"PATH": search_path()}
    version = subprocess.run(["sh", "-c", "node --version"], env=with_node, capture_output=True, text=True).stdout
    if tuple(map(int, re.findall(r"\d+", version))) < LEAST_NODE:
        sys.exit(f"promptfoo needs Node {LEAST_NODE[0]}.{LEAST_NODE[1]} or later, on PATH or in {INSTALLED}/node/bin")
    npm = ["npm", "install", "--prefix", str(folder), "--ignore-scripts", "--no-audit", "--no-fund"]
    subprocess.run([*npm, *PINS["promptfoo"]], env=with_node, check=True)


def install_inspect(folder: Path) -> None:
    venv.create(folder, symlinks=True, with_pip=True)
    subprocess.run([folder / "bin/python", "-m", "pip", "install", "--quiet", *PINS["inspect"]], check=True)


def install(tools: list[str]) -> None:
    for tool, installer in (("promptfoo", install_promptfoo), ("inspect", install_inspect)):
        if any(name.startswith(tool) for name in tools):
            receipt, pins = INSTALLED / tool / "pins.txt", " ".join(PINS[tool])
            if not receipt.exists() or receipt.read_text() != pins:
                receipt.parent.mkdir(parents=True, exist_ok=True)
                installer(receipt.parent.resolve())
                receipt.write_text(pins)
            print(pins)


def declaration(url: str, concurrency: int, assertion: dict[str, str]) -> dict[str, object]:
    return {
        "providers": {"lab": {"wire": "openai", "url": url}},
        "arms": {model: {"model": f"lab/{model}"} for model in MODELS},
        "criteria": [{"id": "right", "assertion": assertion}],
        "concurrency": concurrency,
    }


def study(job: Job, place: Place) -> Entry:
    write_study(place.folder, quiz(job.questions), declaration(place.url, job.concurrency, {"equals": "{{a}}"}))
    return Entry([STUDY, "run", "study.json", "--format", "json"], lambda report: sum(achieved(report)))


def promptfoo(job: Job, place: Place, storage: str) -> Entry:
    write_rows(place.folder / "tests.jsonl", ({"vars": row} for row in quiz(job.questions)))
    lab = {"apiBaseUrl": place.url, "apiKey": "none"}
    configuration = {
        "prompts": ["{{q}}"],
        "providers": [{"id": f"openai:chat:{model}", "label": model, "config": lab} for model in MODELS],
        "defaultTest": {"assert": [{"type": "equals", "value": "{{a}}"}]},
        "tests": "file://tests.jsonl",
    }
    (place.folder / "promptfooconfig.json").write_text(json.dumps(configuration))
    flags = [f"--max-concurrency={job.concurrency}", "--no-cache", "--no-table", "--no-progress-bar", "--no-share"]
    off = ("TELEMETRY", "UPDATE", "SHARING", "REMOTE_GENERATION", "DEBUG_LOG", "ERROR_LOG", "ADAPTIVE_SCHEDULER")
    stripped = ("PROMPT_TEXT", "RESPONSE_OUTPUT", "TEST_VARS", "GRADING_RESULT", "METADATA")
    variables = (
        {f"PROMPTFOO_DISABLE_{name}": "true" for name in off}
        | {f"PROMPTFOO_STRIP_{name}": "true" for name in stripped}
        | {"PROMPTFOO_FAILED_TEST_EXIT_CODE": "0"}
    )
    command = [str(INSTALLED / "promptfoo/node_modules/.bin/promptfoo"), "eval", *flags, storage]
    return Entry(command, passed_in_promptfoo, variables)


def passed_in_promptfoo(summary: bytes) -> int:
    passed = re.search(rb"([\d,]+) passed", summary)
    return int(passed[1].replace(b",", b"")) if passed else 0


INSPECT_TASK = """
from inspect_ai import Task, task
from inspect_ai.dataset import FieldSpec, json_dataset
from inspect_ai.scorer import match

@task
def quiz():
    rows = json_dataset("rows.jsonl", FieldSpec(input="q", target="a"))
    return Task(rows, scorer=match("exact", ignore_case=False))
"""


def inspect(job: Job, place: Place) -> Entry:
    write_rows(place.folder / "rows.jsonl", quiz(job.questions))
    (place.folder / "task.py").write_text(INSPECT_TASK)
    each = job.concurrency // len(MODELS)
    flags = [
        f"--model={','.join(f'openai-api/lab/{model}' for model in MODELS)}",
        # Each model is a task of its own. They run side by side, and share the job's concurrency.
        f"--max-tasks={len(MODELS)}",
        f"--max-samples={each}",
        f"--max-connections={job.concurrency}",
        "--display=none",
        "--no-score-display",
        "--no-log-realtime",
        "--no-log-samples",  # so, unlike Study, it stores no request, reply or verdict
        "--no-log-model-api",
        "--log-format=json",  # with no samples in it, the log is only its header
        "--ctl-server=false",
    ]
    command = [str(INSTALLED / "inspect/bin/inspect"), "eval", "task.py", *flags]
    return Entry(command, lambda _: right_in_inspect(place.folder), {"LAB_BASE_URL": place.url, "LAB_API_KEY": "none"})


def right_in_inspect(folder: Path) -> int:
    logs = [json.loads(log.read_text()) for log in (folder / "logs").glob("*_quiz_*.json")]
    scores = [score for log in logs for score in (log.get("results") or {}).get("scores", [])]
    return sum(round(score["metrics"]["accuracy"]["value"] * score["scored_samples"]) for score in scores)


def bare(job: Job, place: Place) -> Entry:
    write_rows(place.folder / "rows.jsonl", quiz(job.questions))
    client = str(Path(__file__).resolve().with_name("bare_client.py"))
    return Entry([sys.executable, "-I", "-S", client, "rows.jsonl", place.url, str(job.concurrency), *MODELS], int)


CONTENDERS: dict[str, Callable[[Job, Place], Entry]] = {
    OURS: study,
    # Storing nothing is the least work, while its guide to large runs says to write to disk, for the least memory.
    # Each row takes the better of the two.
    "promptfoo": partial(promptfoo, storage="--no-write"),
    "promptfoo-disk": partial(promptfoo, storage="--output=results.jsonl"),
    "inspect": inspect,
    BARE: bare,
}
