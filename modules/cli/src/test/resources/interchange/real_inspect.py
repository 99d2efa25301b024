"""Has Inspect read the logs in exported/ into read.json, then write a log of each form in written/."""

import json
from pathlib import Path

from inspect_ai import Task, eval
from inspect_ai.dataset import Sample
from inspect_ai.log import list_eval_logs, read_eval_log, recompute_metrics
from inspect_ai.model import ModelOutput, ModelUsage, get_model
from inspect_ai.scorer import match
from inspect_ai.solver import solver, use_tools
from inspect_ai.tool import tool


def read(file):
    header = read_eval_log(file, header_only=True)
    log = read_eval_log(file)
    recompute_metrics(log)
    return {
        "stated": header.results.scores[0].metrics["accuracy"].value,
        "recomputed": log.results.scores[0].metrics["accuracy"].value,
        "scores": [
            sample.scores["right"].value if sample.scores else "error" if sample.error else "none"
            for sample in log.samples
        ],
        "said": [f"{message.role}: {message.text}" for message in log.samples[0].messages],
    }


@tool
def add():
    async def execute(a: int, b: int):
        """Add two numbers.

        Args:
            a: The first.
            b: The second.
        """
        return a + b

    return execute


@solver
def fragile():
    async def solve(state, generate):
        if state.sample_id == "broken":
            raise RuntimeError("the line went dead")
        return await generate(state)

    return solve


def reply(messages, tools, choice, config):
    if len(messages) == 1:
        output = ModelOutput.for_tool_call("mockllm", "add", {"a": 2, "b": 2})
    else:
        output = ModelOutput.from_content("mockllm", "4")
    output.usage = ModelUsage(input_tokens=10, output_tokens=2, input_tokens_cache_read=5, total_tokens=17)
    return output


Path("read.json").write_text(json.dumps([read(log) for log in list_eval_logs("exported")]))
for form in ("eval", "json"):
    task = Task(
        dataset=[
            Sample(id="right", input="2+2? " + "Take your time. " * 20, target="4"),
            Sample(id="wrong", input="2+3?", target="5"),
            Sample(id="broken", input="1+1?", target="2"),
            Sample(id=7, input="1+3?", target="4"),
        ],
        solver=[use_tools(add()), fragile()],
        scorer=match(),
        epochs=2,
        fail_on_error=False,
        model=get_model("mockllm/model", custom_outputs=reply),
    )
    (written,) = eval(task, log_dir="written", log_format=form, display="none")
    Path(written.location).rename(f"written/log.{form}")
