"""An agent that asks a model for one script, and runs it unseen. It runs inside the task's container."""

import json
import os
import re
import subprocess
import sys
import urllib.request

question = f"{sys.stdin.read()}\nReply with one bash script that does this, in a code block."
body = {
    "model": sys.argv[1],
    "messages": [{"role": "user", "content": question}],
    "options": {"temperature": 0, "seed": 1},
    "stream": False,
}
request = urllib.request.Request(
    os.environ["OLLAMA_HOST"] + "/api/chat", json.dumps(body).encode(), {"content-type": "application/json"}
)
with urllib.request.urlopen(request) as response:
    reply = json.load(response)["message"]["content"]

block = re.search(r"```\w*\n(.*?)```", reply, re.DOTALL)
script = block.group(1) if block else reply
print(script)
subprocess.run(["bash", "-c", script], stdout=sys.stderr, check=False)
