"""Stands in for Ollama, for the faults that the real one cannot be made to show.

The file `fault` in its working folder names the fault, and is read again for each request.
It notes its environment and every request there too.
"""

import json
import os
import signal
import subprocess
import sys
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

DIGEST = "a" * 64
FAULT = Path("fault")


def fault() -> str:
    return FAULT.read_text() if FAULT.exists() else ""


class Handler(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        self.note()
        if fault() == "garbled":
            self.reply("<html>")
        elif fault() == "hangs" and self.path == "/api/tags":
            time.sleep(120)
        elif fault() == "huge":
            self.reply({"version": "0.24.0", "padding": "x" * (1 << 20)})
        elif self.path == "/api/version":
            self.reply({"version": "0.25.0" if fault() == "upgraded" else "0.24.0"})
        elif self.path == "/api/tags":
            self.reply({"models": [{"name": "tiny:latest", "digest": "b" * 64 if fault() == "moved" else DIGEST}]})
        else:
            self.reply({"models": [{"name": "tiny:latest"}] if fault() == "stuck" else []})

    def do_POST(self) -> None:
        self.note()
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        if self.path == "/api/show":
            self.reply({"model_info": {"general.architecture": "llama", "llama.context_length": 4096}})
        elif self.path == "/api/generate":
            time.sleep(1.5 if fault() == "slow to unload" else 0)
            self.reply({"done": True, "done_reason": "unload"})
        else:
            self.chat(body["messages"][-1]["content"])

    def chat(self, question: str) -> None:
        reason = "length" if fault() == "moves while capped" else "stop"
        if question == "Q1" and fault().startswith("moves"):
            FAULT.write_text("moved")
        if fault() == "replaced":
            Path("newer").write_bytes(b"\x7fELF newer")
            Path("newer").replace("ollama")
        message = {"role": "assistant", "content": "A" + question[1:]}
        self.reply({"message": message, "done": True, "done_reason": reason, "prompt_eval_count": 5, "eval_count": 2})

    def note(self) -> None:
        with Path("requests").open("a") as requests:
            print(self.path, file=requests)

    def reply(self, value: object) -> None:
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps(value).encode() + b"\n")

    def log_message(self, *unused: object) -> None:
        pass


def main() -> None:
    if fault() == "stubborn":
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
    outlive = "os.read(0, 1); time.sleep(0.3); open('drained', 'w')"
    work = outlive if fault() == "lingers" else "time.sleep(120)"
    runner = [sys.executable, "-c", f"import os, time; {work}", "runner"]
    _runner = subprocess.Popen(runner, stdin=subprocess.PIPE, start_new_session=True)
    Path("environment").write_text(json.dumps(dict(os.environ)))
    if fault() == "exits":
        sys.exit("Error: no room")
    host = os.environ["OLLAMA_HOST"]
    server = ThreadingHTTPServer(("127.0.0.1", int(host.split(":")[1])), Handler)
    if fault() != "silent":
        print(f'msg="Listening on {host} (version 0.24.0)"', "log " * 10_000, file=sys.stderr, flush=True)
    server.serve_forever()


main()
