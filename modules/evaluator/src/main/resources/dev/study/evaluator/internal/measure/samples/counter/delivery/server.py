import os
from pathlib import Path
from wsgiref.simple_server import make_server
from wsgiref.types import StartResponse, WSGIEnvironment

FILE = Path(os.environ["DATA"], "count")


def app(request: WSGIEnvironment, start: StartResponse) -> list[bytes]:
    count = int(FILE.read_text()) if FILE.exists() else 0
    if (request["REQUEST_METHOD"], request["PATH_INFO"]) == ("POST", "/count"):
        count += 1
        FILE.write_text(str(count))
    start("200 OK", [("Content-Type", "text/plain")])
    return [str(count).encode()]


make_server("127.0.0.1", int(os.environ["PORT"]), app).serve_forever()
