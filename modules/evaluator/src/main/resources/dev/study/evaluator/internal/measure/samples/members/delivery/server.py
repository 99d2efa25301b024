import os
from wsgiref.simple_server import make_server
from wsgiref.types import StartResponse, WSGIEnvironment


def app(request: WSGIEnvironment, start: StartResponse) -> list[bytes]:
    authorized = request.get("HTTP_AUTHORIZATION", "").startswith("Bearer ")
    start("200 OK" if authorized else "401 Unauthorized", [("Content-Type", "text/plain")])
    return [b"Welcome" if authorized else b"Sign in first"]


make_server("127.0.0.1", int(os.environ["PORT"]), app).serve_forever()
