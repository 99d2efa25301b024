"""The least that the job takes: ask, compare and count, storing nothing. Prints how many answers were right.

Usage: bare_client.py ROWS URL CONCURRENCY MODEL...
"""

from __future__ import annotations

import json
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit


def main(file: str, base_url: str, concurrency: str, *models: str) -> None:
    url, local = urlsplit(base_url), threading.local()
    rows = [json.loads(line) for line in Path(file).read_text().splitlines()]

    def connect() -> None:
        local.connection = HTTPConnection(url.netloc)

    def is_right(model: str, row: dict[str, str]) -> bool:
        body = json.dumps({"model": model, "messages": [{"role": "user", "content": row["q"]}]}).encode()
        local.connection.request("POST", f"{url.path}/chat/completions", body, {"Content-Type": "application/json"})
        return bool(json.load(local.connection.getresponse())["choices"][0]["message"]["content"] == row["a"])

    with ThreadPoolExecutor(int(concurrency), initializer=connect) as pool:
        answers = [pool.submit(is_right, model, row) for row in rows for model in models]
        print(sum(answer.result() for answer in answers))


if __name__ == "__main__":
    main(*sys.argv[1:])
