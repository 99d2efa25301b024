"""Serves the page, and passes /items on to the store."""

import os
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import urlopen


class Web(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        if self.path == "/items":
            self.forward(None)
        else:
            self.answer(200, "text/html; charset=utf-8", Path("index.html").read_bytes())

    def do_POST(self) -> None:
        self.forward(self.rfile.read(int(self.headers["Content-Length"])))

    def forward(self, body: bytes | None) -> None:
        try:
            with urlopen(os.environ["STORE_URL"] + "/items", body) as reply:
                self.answer(reply.status, "application/json", reply.read())
        except HTTPError as refusal:
            self.answer(refusal.code, "application/json", refusal.read())

    def answer(self, status: int, kind: str, body: bytes) -> None:
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.end_headers()
        self.wfile.write(body)


ThreadingHTTPServer(("127.0.0.1", int(os.environ["PORT"])), Web).serve_forever()
