import json
import os
from pathlib import Path
from wsgiref.simple_server import make_server
from wsgiref.types import StartResponse, WSGIEnvironment

FILE = Path(os.environ["DATA"], "notes.json")
notes: list[str] = []


def app(request: WSGIEnvironment, start: StartResponse) -> list[bytes]:
    if request["REQUEST_METHOD"] == "POST":
        notes.append(request["PATH_INFO"].removeprefix("/notes/"))
        FILE.write_text(json.dumps(notes))
    start("200 OK", [("Content-Type", "application/json")])
    return [json.dumps(notes).encode()]


make_server("127.0.0.1", int(os.environ["PORT"]), app).serve_forever()
