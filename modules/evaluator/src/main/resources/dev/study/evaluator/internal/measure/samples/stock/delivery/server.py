import json
import os
from wsgiref.simple_server import make_server
from wsgiref.types import StartResponse, WSGIEnvironment

STOCK = {"/stock/bolt": {"count": 12}}


def app(request: WSGIEnvironment, start: StartResponse) -> list[bytes]:
    answer = STOCK.get(request["PATH_INFO"], {"status": 404})
    start("200 OK", [("Content-Type", "application/json")])
    return [json.dumps(answer).encode()]


make_server("127.0.0.1", int(os.environ["PORT"]), app).serve_forever()
