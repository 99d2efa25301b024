#!/usr/bin/env python3
"""Download small chat models from Hugging Face and import them into an Ollama store.

Needs `ollama` on PATH and `pip install huggingface_hub gguf`:

    python3 tools/small_models.py STORE [MODEL ...]
    OLLAMA_MODELS=STORE OLLAMA_HOST=127.0.0.1:11500 ollama serve

The import uses daemons of its own, so an Ollama that is already running is left alone.
"""

from __future__ import annotations

import argparse
import importlib.util
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

FILES = ["*config.json", "tokenizer.json", "special_tokens_map.json", "model.safetensors"]
START_SECONDS = 60

# SmolLM2's own ChatML template, with the system prompt that it falls back on.
CHAT = """\
<|im_start|>system
{{ if .System }}{{ .System }}{{ else }}You are a helpful AI assistant named SmolLM, trained by Hugging Face{{ end }}\
<|im_end|>
{{ range .Messages }}{{ if ne .Role "system" }}<|im_start|>{{ .Role }}
{{ .Content }}<|im_end|>
{{ end }}{{ end }}<|im_start|>assistant
"""

# The same, plus tools. Ollama learns how a call is spelled from the text that follows `if .ToolCalls`.
# The model has no tool role, so results reach it as user turns.
CHAT_WITH_TOOLS = """\
<|im_start|>system
{{ if .System }}{{ .System }}{{ else }}You are a helpful AI assistant named SmolLM, trained by Hugging Face{{ end }}\
{{ if .Tools }}

You have access to the following tools:
<tools>[{{ range $i, $tool := .Tools }}{{ if $i }}, {{ end }}{{ json $tool }}{{ end }}]</tools>

To call tools, the output MUST strictly adhere to the following format, with no other text:
<tool_call>[
{"name": "func_name1", "arguments": {"argument1": "value1", "argument2": "value2"}}
]</tool_call>{{ end }}<|im_end|>
{{ range .Messages }}{{ if eq .Role "user" }}<|im_start|>user
{{ .Content }}<|im_end|>
{{ else if eq .Role "tool" }}<|im_start|>user
The tool returned: {{ .Content }}
Use this result to answer in plain words.<|im_end|>
{{ else if eq .Role "assistant" }}<|im_start|>assistant
{{ .Content }}{{ if .ToolCalls }}<tool_call>[{{ range $i, $call := .ToolCalls }}{{ if $i }}, {{ end }}\
{"name": "{{ $call.Function.Name }}", "arguments": {{ $call.Function.Arguments }}}{{ end }}]</tool_call>{{ end }}\
<|im_end|>
{{ end }}{{ end }}<|im_start|>assistant
"""


@dataclass(frozen=True)
class Model:
    repository: str
    quantization: str
    template: str

    def modelfile(self, weights: str) -> str:
        stops = "PARAMETER stop <|im_end|>\nPARAMETER stop <|im_start|>\n"
        return f'FROM {weights}\nTEMPLATE """{self.template}"""\n{stops}'


MODELS = {
    "smollm2:135m": Model("HuggingFaceTB/SmolLM2-135M-Instruct", "q8_0", CHAT),
    "smollm2:360m": Model("HuggingFaceTB/SmolLM2-360M-Instruct", "q8_0", CHAT),
    "smollm2:1.7b": Model("HuggingFaceTB/SmolLM2-1.7B-Instruct", "q4_K_M", CHAT_WITH_TOOLS),
}
DEFAULT_MODELS = ["smollm2:135m", "smollm2:360m"]


def announced_address(process: subprocess.Popen[bytes], log: Path) -> str:
    deadline = time.monotonic() + START_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        if found := re.search(r"Listening on (127\.0\.0\.1:\d+) ", log.read_text(errors="replace")):
            return found[1]
        time.sleep(0.1)
    sys.exit(f"Ollama did not start:\n{log.read_text(errors='replace')}")


@contextmanager
def daemon(store: Path) -> Iterator[dict[str, str]]:
    """Serves `store` on a free loopback port, and yields the environment in which `ollama` talks to it."""
    with tempfile.TemporaryDirectory() as home:
        log = Path(home, "daemon.log")
        environment = os.environ | {
            "HOME": home,
            "OLLAMA_HOST": "127.0.0.1:0",
            "OLLAMA_MODELS": str(store),
            "OLLAMA_NO_CLOUD": "1",
        }
        with log.open("wb") as output:
            process = subprocess.Popen(["ollama", "serve"], env=environment, stdout=output, stderr=output)
        try:
            yield environment | {"OLLAMA_HOST": announced_address(process, log)}
        finally:
            process.terminate()
            process.wait()


def ollama(environment: dict[str, str], folder: Path, *arguments: str) -> str:
    command = ["ollama", *arguments]
    return subprocess.run(command, cwd=folder, env=environment, check=True, stdout=subprocess.PIPE, text=True).stdout


def convert(name: str, environment: dict[str, str], folder: Path) -> Path:
    """Has Ollama turn the published weights into a quantized GGUF file, and returns where it stored that."""
    from huggingface_hub import snapshot_download

    model = MODELS[name]
    # Copied, because the client's cache holds links and Ollama refuses those that leave the model's folder.
    shutil.copytree(snapshot_download(model.repository, allow_patterns=FILES), folder)
    (folder / "Modelfile").write_text("FROM .\n", encoding="utf-8")
    ollama(environment, folder, "create", name, "--quantize", model.quantization)
    lines = ollama(environment, folder, "show", name, "--modelfile").splitlines()
    return Path(next(line.removeprefix("FROM ") for line in lines if line.startswith("FROM ")))


def install(name: str, environment: dict[str, str]) -> None:
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        # In a store that is thrown away, since converting leaves several times the model's size behind.
        with daemon(folder / "store") as scratch:
            converted = convert(name, scratch, folder / "published")
        # Ollama's converter names a generic pre-tokenizer, which splits "It's" and " +" unlike the model's own.
        editor = [sys.executable, "-m", "gguf.scripts.gguf_new_metadata", "--pre-tokenizer", "smollm", "--force"]
        subprocess.run([*editor, converted, folder / "model.gguf"], check=True)
        (folder / "Modelfile").write_text(MODELS[name].modelfile("./model.gguf"), encoding="utf-8")
        ollama(environment, folder, "create", name)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("store", type=Path, help="the folder that OLLAMA_MODELS will name")
    parser.add_argument(
        "models",
        nargs="*",
        default=DEFAULT_MODELS,
        help=f"any of {', '.join(MODELS)} (default: the first two; the last is a 3.4 GB download and can call tools)",
    )
    args = parser.parse_args()
    if unknown := [name for name in args.models if name not in MODELS]:
        parser.error(f"unknown model {', '.join(unknown)}; choose from {', '.join(MODELS)}")
    if not shutil.which("ollama"):
        sys.exit("ollama is not on PATH")
    if missing := [package for package in ("huggingface_hub", "gguf") if not importlib.util.find_spec(package)]:
        sys.exit(f"Install what is missing: pip install {' '.join(missing)}")
    args.store.mkdir(parents=True, exist_ok=True)
    missed = []
    with daemon(args.store.resolve()) as environment:
        for name in args.models:
            try:
                install(name, environment)
                print(f"Imported {name}", flush=True)
            except (OSError, subprocess.CalledProcessError) as error:
                print(f"{name}: {error}", file=sys.stderr)
                missed.append(name)
    if missed:
        sys.exit(f"Not imported: {', '.join(missed)}")


if __name__ == "__main__":
    main()
