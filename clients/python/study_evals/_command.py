"""Calls one verb of the command, and turns a refusal into an exception."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from study_evals._launcher import environment, launcher


class StudyError(Exception):
    """The command gave no answer. The message is what it said, with its fix."""

    def __init__(self, message: str, exit_code: int = 1) -> None:
        super().__init__(message)
        self.exit_code = exit_code


@dataclass(frozen=True)
class Answer:
    out: str
    exit_code: int


def as_json(value: object) -> str:
    return json.dumps(value, indent=2, default=os.fspath)


def flags(options: Mapping[str, object]) -> Iterator[str]:
    """`task_queue="a"` is `--task-queue=a`. A list repeats its option, and None leaves it out."""
    for name, given in options.items():
        for value in given if isinstance(given, list | tuple) else [given]:
            if value is not None:
                text = as_json(value) if isinstance(value, bool | dict) else value
                yield f"--{name.replace('_', '-')}={text}"


def activated() -> dict[str, str]:
    """A notebook or an editor runs Python without activating its environment. An arm's `python3` must still be it."""
    variables = environment()
    if sys.prefix != sys.base_prefix:
        variables["PATH"] = os.pathsep.join([os.path.dirname(sys.executable), *os.get_exec_path()])
    return variables


def call(verb: str, subject: str | os.PathLike[str], options: Mapping[str, object]) -> Answer:
    command = [*launcher(), verb, *flags(options), "--", os.fspath(subject)]
    said: list[str] = []
    with (
        tempfile.TemporaryFile("w+", encoding="utf-8") as out,
        subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=out, stderr=subprocess.PIPE, env=activated(), encoding="utf-8"
        ) as study,
    ):

        def relay() -> None:
            # A notebook shows only what goes through sys.stderr.
            for line in study.stderr or ():
                said.append(line)
                print(line, end="", file=sys.stderr, flush=True)
            study.wait()

        try:
            relay()
        except BaseException:
            # Nothing may go on spending after the caller has stopped. Study then says how to resume.
            study.terminate()
            relay()
            raise
        out.seek(0)
        answer = Answer(out.read(), study.returncode)
    if not answer.out:
        raise StudyError("".join(said).strip(), answer.exit_code)
    return answer
