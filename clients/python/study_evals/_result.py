"""Runs a study, and reads a graded result."""

import html
import json
import os
import tempfile
from collections.abc import Mapping
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

from study_evals._command import Answer, call
from study_evals._study_file import study_file

if TYPE_CHECKING:
    import pandas

Study = str | os.PathLike[str] | Mapping[str, Any]


class Result:
    """A graded result. `run` and `open` make one."""

    def __init__(self, answer: Answer, options: Mapping[str, object]) -> None:
        self.report: dict[str, Any] = json.loads(answer.out)
        """What `study report --format json` prints."""
        self.exit_code = answer.exit_code
        """The command's: 0, or why not."""
        self.path = Path(self.report["path"]).absolute()
        self._options = {"by": options.get("by"), "grading": self.report["grading"]}
        if overlap := self.report["baseline"] or (self.report.get("changes") or {}).get("overlap"):
            # The baseline that was found then, whatever the current folder is later.
            before = overlap["before"]
            self._options |= {"baseline": Path(before["path"]).absolute(), "baseline_grading": before["grading"]}

    def __fspath__(self) -> str:
        return str(self.path)

    def __repr__(self) -> str:
        return f"study_evals.open({str(self.path)!r})"

    def __str__(self) -> str:
        return self.render("text")

    def render(self, format: str) -> str:
        """The report as text, markdown, html, junit or csv."""
        return call("report", self.path, {**self._options, "format": format}).out

    def trials(self) -> list[dict[str, Any]]:
        """The lines of `study export --format jsonl`."""
        with tempfile.TemporaryDirectory() as scratch:
            out = Path(scratch, "export")
            call("export", self.path, {"format": "jsonl", "grading": self.report["grading"], "out": out})
            with (out / "trials.jsonl").open(encoding="utf-8") as lines:
                return [json.loads(line) for line in lines]

    def frame(self) -> "pandas.DataFrame":
        """A row for each trial, with columns such as `row.question`, `verdict.correct` and `usage.usd`."""
        import pandas

        return pandas.DataFrame(map(_columns, self.trials()))

    def _repr_html_(self) -> str:
        # A frame of its own keeps the page's styles and scripts apart from the notebook's.
        page = html.escape(self.render("html"))
        return f'<iframe sandbox="allow-scripts" style="width:100%;height:640px;border:0" srcdoc="{page}"></iframe>'


def run(study: Study, **options: object) -> Result:
    """Runs a study file, or a dict with the same keys. The options are those of `study run`."""
    with study_file(study) if isinstance(study, Mapping) else nullcontext(study) as file:
        return Result(call("run", file, {**options, "format": "json"}), options)


def open(result: str | os.PathLike[str], **options: object) -> Result:
    """Opens a graded result, by its folder or id. The options are those of `study report`."""
    return Result(call("report", result, {**options, "format": "json"}), options)


def assert_gates(study: Study | Result, **options: object) -> Result:
    """Fails a test with the report, unless there are gates and all have passed. A study is run first."""
    __tracebackhide__ = True
    if not isinstance(study, Result):
        result = run(study, **options)
    else:
        result = open(study, **{"grading": study.report["grading"], **options}) if options else study
    if not result.report["gates"]:
        raise AssertionError("the study has no gate to test; add one, such as gates: [{arm: NAME, atLeast: 0.8}]")
    if result.exit_code != 0:
        raise AssertionError(f"a gate did not pass, or the run fell short (exit code {result.exit_code})\n\n{result}")
    return result


def _columns(trial: dict[str, Any]) -> dict[str, Any]:
    nested = {name: trial.pop(name) or {} for name in ("row", "usage", "failure")}
    if nested["usage"]["usd"] is not None:
        nested["usage"]["usd"] = float(nested["usage"]["usd"])
    judgments = trial.pop("judgments")
    for part in ("verdict", "score", "reason"):
        nested[part] = {judgment["criterion"]: judgment[part] for judgment in judgments}
    return trial | {f"{group}.{name}": value for group, values in nested.items() for name, value in values.items()}
