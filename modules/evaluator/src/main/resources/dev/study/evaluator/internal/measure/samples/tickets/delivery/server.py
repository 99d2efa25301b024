import itertools
import os
from pathlib import Path
from wsgiref.simple_server import make_server
from wsgiref.types import StartResponse, WSGIEnvironment

FILE = Path(os.environ["DATA"], "last")
numbers = itertools.count(int(FILE.read_text()) + 51 if FILE.exists() else 1)


def app(request: WSGIEnvironment, start: StartResponse) -> list[bytes]:
    start("200 OK", [("Content-Type", "text/plain")])
    if request["REQUEST_METHOD"] != "POST":
        return []
    FILE.write_text(str(next(numbers)))
    return [FILE.read_bytes()]


make_server("127.0.0.1", int(os.environ["PORT"]), app).serve_forever()
