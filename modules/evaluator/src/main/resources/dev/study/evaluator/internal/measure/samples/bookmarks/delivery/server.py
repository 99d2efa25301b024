import json
import os
from pathlib import Path
from wsgiref.simple_server import make_server
from wsgiref.types import StartResponse, WSGIEnvironment

FILE = Path(os.environ["DATA"], "marks.json")
marks: set[str] = set(json.loads(FILE.read_text())) if FILE.exists() else set()


def app(request: WSGIEnvironment, start: StartResponse) -> list[bytes]:
    word = request["PATH_INFO"].removeprefix("/marks/")
    if request["REQUEST_METHOD"] == "PUT":
        marks.add(word)
        FILE.write_text(json.dumps(sorted(marks)))
    elif request["REQUEST_METHOD"] == "DELETE":
        marks.discard(word)
    start("200 OK", [("Content-Type", "application/json")])
    return [json.dumps(sorted(marks)).encode()]


make_server("127.0.0.1", int(os.environ["PORT"]), app).serve_forever()
