"""The study that kill_runs.py kills, and the scripted model that keeps its own count of what was spent."""

from __future__ import annotations

import json
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

SCENARIOS = 3
CALLS = SCENARIOS * 2 * 2  # arms, goals
CAP = 20_000
# Each reply uses its whole cap, so a call costs nearly its ceiling, and one that Study forgot would pass the limit.
USAGE = {"prompt_tokens": 10, "completion_tokens": CAP, "total_tokens": CAP + 10}
ROOMY_LIMIT = 3 * CALLS * CAP
TIGHT_LIMIT = int((CALLS - 3.5) * CAP)

AGENT = """
import json, os, subprocess, sys
from http.client import HTTPConnection
from urllib.parse import urlsplit

subprocess.Popen(["sleep", "120"], stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
url = urlsplit(os.environ["OPENAI_BASE_URL"])
connection = HTTPConnection(url.netloc)
body = json.dumps({"model": "program", "messages": [{"role": "user", "content": sys.stdin.read()}]})
connection.request("POST", url.path + "/chat/completions", body)
answer = json.load(connection.getresponse())["choices"][0]["message"]["content"]
with open("notes.txt", "a") as notes:
    notes.write(answer[-20:] + "|")
print(answer)
"""
GRADER = """cat >/dev/null; echo '{"verdict": "achieved", "reason": "it ran"}'"""


def write_study(folder: Path, url: str, token_limit: int) -> None:
    (folder / "lib").mkdir()
    for number in range(10):
        (folder / "lib" / f"{number}.txt").write_text(f"{number}\n" * 1000)
    (folder / "agent.py").write_text(AGENT)
    (folder / "rows.csv").write_text("id\n" + "".join(f"n{number}\n" for number in range(SCENARIOS)))
    declaration = {
        "dataset": "rows.csv",
        "goals": [{"id": "short", "input": "short {{id}}"}, {"id": "long", "input": "long {{id}}"}],
        "providers": {"lab": {"wire": "openai", "url": url}},
        "room": {"output": CAP},
        "bounds": {"series": {"tokens": token_limit}},
        "concurrency": 3,
        "roots": ["lib"],
        "arms": {
            "model": {"model": "lab/model"},
            "program": {"command": ["python3", "-I", "-S", "agent.py"], "provider": "lab", "keep": ["notes.txt"]},
        },
        "criteria": [
            {"id": "first", "goal": "short", "assertion": {"equals": "SHORT {{id}}", "ignoreCase": True}},
            {"id": "blob", "assertion": {"contains": "LONG N1"}},
            {"id": "kept", "assertion": {"file": "notes.txt", "assertion": {"regex": r"^SHORT N\d\|[^|]+\|$"}}},
            {"id": "calls", "assertion": {"within": {"calls": 2}}},
            {"id": "program", "scenario": "n0", "assertion": {"command": ["sh", "-c", GRADER]}},
            {"id": "polite", "assertion": {"semantic": "Is it polite?"}},
        ],
    }
    (folder / "study.json").write_text(json.dumps(declaration, indent=2))


def question(request: Any) -> tuple[str, str]:
    """What tells one of the study's calls from the others."""
    return request["model"], request["messages"][-1]["content"]


class Model(ThreadingHTTPServer):
    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.asked: list[tuple[str, str]] = []

    def tokens(self) -> int:
        """A call is paid for once it has arrived, whether or not anyone reads the reply."""
        return len(self.asked) * USAGE["total_tokens"]

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)


class Handler(BaseHTTPRequestHandler):
    server: Model

    def do_POST(self) -> None:
        with suppress(json.JSONDecodeError):  # the sender was killed part way
            self.answer(json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0)))))

    def answer(self, request: Any) -> None:
        model, prompt = question(request)
        self.server.asked.append((model, prompt))
        time.sleep(0.02)
        padding = "enough for a blob " * 4_000 if prompt.startswith("long") else ""
        message = {"role": "assistant", "content": padding + prompt.upper()}
        choice = {"index": 0, "delta" if request.get("stream") else "message": message, "finish_reason": "stop"}
        reply = json.dumps({"id": "c1", "created": 1, "model": model, "choices": [choice], "usage": USAGE})
        body = (f"data: {reply}\n\ndata: [DONE]\n\n" if request.get("stream") else reply).encode()
        self.send_response_only(200)
        self.send_header("Content-Type", "text/event-stream" if request.get("stream") else "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Connection", "close")
        self.end_headers()
        self.wfile.write(body)


@contextmanager
def scripted_model() -> Iterator[Model]:
    with Model() as model:
        threading.Thread(target=model.serve_forever, daemon=True).start()
        try:
            yield model
        finally:
            model.shutdown()
