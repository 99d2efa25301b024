import os
from wsgiref.simple_server import make_server
from wsgiref.types import StartResponse, WSGIEnvironment


def app(request: WSGIEnvironment, start: StartResponse) -> list[bytes]:
    weight = request["PATH_INFO"].removeprefix("/fee/")
    start("200 OK" if weight.isdecimal() else "404 Not Found", [("Content-Type", "text/plain")])
    return [str(395 + 80 * int(weight)).encode()] if weight.isdecimal() else []


make_server("127.0.0.1", int(os.environ["PORT"]), app).serve_forever()
