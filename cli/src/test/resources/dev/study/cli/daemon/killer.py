"""Asks for a reply, and for Q1 kills the `runner` or the `daemon` of a store once that reply has begun."""

import json
import os
import signal
import subprocess
import sys
import urllib.request

victim, store = sys.argv[1], os.environ["STORE"]
question = sys.stdin.read()
options = {"num_predict": 3000 if question == "Q1" else 3, "num_thread": 1, "seed": 1}
body = {"model": "tiny", "messages": [{"role": "user", "content": question}], "options": options}
with urllib.request.urlopen(os.environ["OLLAMA_HOST"] + "/api/chat", json.dumps(body).encode()) as reply:
    reply.readline()
    if question == "Q1":
        table = subprocess.run(["ps", "-ewwo", "pid=,ppid=,args="], capture_output=True, text=True, check=True).stdout
        [runner] = [row.split() for row in table.splitlines() if f" --model {store}/" in row]
        os.kill(int(runner[0 if victim == "runner" else 1]), signal.SIGKILL)
    reply.read()
print("A" + question[1:])
