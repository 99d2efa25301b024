"""A model server that answers at once, or after a set wait, so that a benchmark measures Study alone.

It speaks OpenAI chat completions, streamed or whole, and answers the prompt "Q7" with "A7". The model "flawed" gets
every fifth question wrong, so that a benchmark can tell grading from counting.
"""

from __future__ import annotations

import base64
import json
import multiprocessing
import random
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from multiprocessing.connection import Connection
from typing import Any

Json = dict[str, Any]
USAGE = {"prompt_tokens": 20, "completion_tokens": 40, "total_tokens": 60}
FLAWED = "flawed"
FILLER = "some words of a long reply,\n"


def prose(size: int) -> str:
    return FILLER * (size // len(FILLER))


def noise(size: int) -> str:
    """Text that stays large when it is stored compressed."""
    return base64.b64encode(random.Random(0).randbytes(size * 3 // 4)).decode() + " "


def quiz(questions: int) -> Iterator[dict[str, str]]:
    return ({"q": f"Q{number}", "a": f"A{number}"} for number in range(questions))


def right_answers(model: str, questions: int) -> int:
    return questions - len(range(0, questions, 5)) if model == FLAWED else questions


def answer(request: Json, padding: str) -> Json:
    content = request["messages"][-1]["content"]
    prompt = content if isinstance(content, str) else "".join(part.get("text", "") for part in content)
    wrong = request["model"] == FLAWED and prompt.endswith(("0", "5"))
    return {"role": "assistant", "content": padding + ("B" if wrong else "A") + prompt[1:]}


def whole(request: Json, padding: str) -> str:
    head = {"id": "c1", "object": "chat.completion", "created": 1, "model": request["model"]}
    choice = {"index": 0, "message": answer(request, padding), "finish_reason": "stop"}
    return json.dumps({**head, "choices": [choice], "usage": USAGE})


def streamed(request: Json, padding: str) -> str:
    head = {"id": "c1", "object": "chat.completion.chunk", "created": 1, "model": request["model"]}
    chunks: list[Json] = [
        {"choices": [{"index": 0, "delta": answer(request, padding), "finish_reason": None}]},
        {"choices": [{"index": 0, "delta": {}, "finish_reason": "stop"}]},
    ]
    if (request.get("stream_options") or {}).get("include_usage"):
        chunks.append({"choices": [], "usage": USAGE})
    return "".join(f"data: {json.dumps(head | chunk)}\n\n" for chunk in chunks) + "data: [DONE]\n\n"


class Server(ThreadingHTTPServer):
    request_queue_size = 1024

    def __init__(self, delay: float, padding: str) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.lock = threading.Lock()
        self.calls = 0
        self.waiting = 0
        self.most_waiting = 0
        self.delay = delay
        self.padding = padding

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):  # a client that is interrupted hangs up
            super().handle_error(request, client_address)


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"  # keeps connections alive
    disable_nagle_algorithm = True
    wbufsize = -1  # headers and body leave in one write
    server: Server

    def do_POST(self) -> None:
        if self.path != "/v1/chat/completions":
            self.send_error(HTTPStatus.NOT_FOUND)
            return
        if "Content-Length" not in self.headers:
            self.send_error(HTTPStatus.LENGTH_REQUIRED)
            return
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        with self.server.lock:
            self.server.calls += 1
            self.server.waiting += 1
            self.server.most_waiting = max(self.server.most_waiting, self.server.waiting)
        if self.server.delay:
            time.sleep(self.server.delay)
        with self.server.lock:
            self.server.waiting -= 1
        if request.get("stream"):
            self.reply("text/event-stream", streamed(request, self.server.padding))
        else:
            self.reply("application/json", whole(request, self.server.padding))

    def reply(
        self, content_type: str, text: str, status: HTTPStatus = HTTPStatus.OK, cut_at: int | None = None
    ) -> None:
        body = text.encode()
        self.send_response_only(status)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[:cut_at])


def serve(parent: Connection, delay: float, padding: str) -> None:
    """Sends its port, then answers each message with its counts, until the parent goes away."""
    server = Server(delay, padding)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    parent.send(server.server_port)
    with suppress(EOFError, KeyboardInterrupt):
        while True:
            parent.recv()
            parent.send((server.calls, server.most_waiting))


@dataclass(frozen=True)
class InstantModel:
    url: str
    connection: Connection

    def calls(self) -> int:
        """How many model calls have arrived so far."""
        self.connection.send(None)
        return int(self.connection.recv()[0])

    def most_at_once(self) -> int:
        """The most calls that have waited out the delay together."""
        self.connection.send(None)
        return int(self.connection.recv()[1])


@contextmanager
def instant_model(delay: float = 0, padding: str = "") -> Iterator[InstantModel]:
    """Runs the server in a process of its own, on a free loopback port."""
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=serve, args=(theirs, delay, padding))
    process.start()
    theirs.close()
    try:
        yield InstantModel(f"http://127.0.0.1:{ours.recv()}/v1", ours)
    finally:
        ours.close()
        process.join()
