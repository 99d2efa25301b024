import os
from pathlib import Path
from wsgiref.simple_server import make_server
from wsgiref.types import StartResponse, WSGIEnvironment

LINK = Path(os.environ["DATA"], "current")


def app(request: WSGIEnvironment, start: StartResponse) -> list[bytes]:
    if request["REQUEST_METHOD"] == "PUT":
        draft = LINK.with_name("next")
        draft.symlink_to(request["PATH_INFO"].removeprefix("/motto/"))
        draft.replace(LINK)
    start("200 OK", [("Content-Type", "text/plain")])
    return [os.readlink(LINK).encode()] if LINK.is_symlink() else []


make_server("127.0.0.1", int(os.environ["PORT"]), app).serve_forever()
