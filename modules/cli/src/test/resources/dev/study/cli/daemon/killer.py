"""Asks for a reply, and for Q1 kills the `runner` or the `daemon` of a store once a second, long one has begun."""

import json
import os
import signal
import subprocess
import sys
import urllib.request

victim, store = sys.argv[1], os.environ["STORE"]
question = sys.stdin.read()


def ask(tokens):
    options = {"num_predict": tokens, "num_thread": 1, "seed": 1}
    body = {"model": "tiny", "messages": [{"role": "user", "content": question}], "options": options}
    return urllib.request.urlopen(os.environ["OLLAMA_HOST"] + "/api/chat", json.dumps(body).encode())


ask(3).read()
if question == "Q1":
    table = subprocess.run(["ps", "-ewwo", "pid=,ppid=,args="], capture_output=True, text=True, check=True).stdout
    [runner] = [row.split() for row in table.splitlines() if f" --model {store}/" in row]
    with ask(3000) as reply:
        reply.readline()
        os.kill(int(runner[0 if victim == "runner" else 1]), signal.SIGKILL)
        reply.read()
print("A" + question[1:])
