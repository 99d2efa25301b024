"""Keeps the shopping list."""

import json
import os
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

FILE = Path(os.environ["LIST_FILE"])
items: list[str] = json.loads(FILE.read_text()) if FILE.exists() else []


def add(name: str) -> None:
    FILE.write_text(json.dumps(items))
    items.append(name)


class Store(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        self.answer(200)

    def do_POST(self) -> None:
        name = json.loads(self.rfile.read(int(self.headers["Content-Length"]))).get("name", "")
        if name.strip():
            add(name)
        self.answer(201 if name.strip() else 400)

    def answer(self, status: int) -> None:
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(items).encode())


HTTPServer(("127.0.0.1", int(os.environ["PORT"])), Store).serve_forever()
