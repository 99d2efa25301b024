"""Answers the question on standard input from the passages nearest to it. Usage: app.py HANDBOOK KEEP"""

import json
import math
import os
import sys
import urllib.request
from pathlib import Path
from typing import Any


def post(path: str, body: dict[str, Any]) -> Any:
    request = urllib.request.Request(
        os.environ["OPENAI_BASE_URL"] + path, json.dumps(body).encode(), {"content-type": "application/json"}
    )
    with urllib.request.urlopen(request) as reply:
        return json.load(reply)


def cosine(one: list[float], other: list[float]) -> float:
    return sum(x * y for x, y in zip(one, other, strict=True)) / (math.hypot(*one) * math.hypot(*other))


def main(handbook: str, keep: int) -> None:
    passages: dict[str, str] = json.loads(Path(handbook).read_text(encoding="utf-8"))
    question = sys.stdin.read()
    embedded = post("/embeddings", {"model": "all-minilm", "input": [question, *passages.values()]})
    asked, *vectors = (item["embedding"] for item in embedded["data"])
    nearness = {name: cosine(asked, vector) for name, vector in zip(passages, vectors, strict=True)}
    found = sorted(passages, key=lambda name: -nearness[name])[:keep]

    with open(os.environ["STUDY_EVIDENCE"], "a", encoding="utf-8") as evidence:
        for name in found:
            print(json.dumps({"event": "passage", "value": {"id": name}}), file=evidence)

    context = "\n".join(passages[name] for name in found)
    messages = [{"role": "user", "content": f"Answer briefly from these notes.\n\n{context}\n\n{question}"}]
    reply = post("/chat/completions", {"model": "smollm2:1.7b", "messages": messages, "temperature": 0})
    print(reply["choices"][0]["message"]["content"])


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
