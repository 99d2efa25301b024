"""Posts each argument, which is JSON, to the gateway's Ollama chat, and prints the last answer."""

import json
import os
import sys
import urllib.request

question = sys.stdin.read()
answer = "silent"
for given in sys.argv[1:]:
    body = {"model": "tiny", "messages": [{"role": "user", "content": question}], "stream": False, **json.loads(given)}
    with urllib.request.urlopen(os.environ["OLLAMA_HOST"] + "/api/chat", json.dumps(body).encode()) as reply:
        answer = json.load(reply)["message"]["content"]
print(answer)
