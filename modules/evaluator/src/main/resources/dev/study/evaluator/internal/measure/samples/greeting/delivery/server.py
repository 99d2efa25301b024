import os
from wsgiref.simple_server import make_server
from wsgiref.types import StartResponse, WSGIEnvironment


def app(request: WSGIEnvironment, start: StartResponse) -> list[bytes]:
    path = request["PATH_INFO"]
    if not path.startswith("/hello/"):
        start("404 Not Found", [])
        return []
    start("200 OK", [("Content-Type", "text/plain")])
    return [f"Hello, {path.removeprefix('/hello/')}!".encode()]


make_server("127.0.0.1", int(os.environ["PORT"]), app).serve_forever()
