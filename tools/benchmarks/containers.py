#!/usr/bin/env python3
"""Run the same container tasks in Study and in Harbor: compare their rewards, and what a trial costs.

Rewards are those of each task's solution, and of an agent that does nothing. A trial's cost is the difference between
one trial and several, run one at a time, so that neither tool's start counts. CPU is that of the tool, the engine and
the containers. Both use the engine that tools/install-engine made, which Harbor reaches through the docker client and
a socket of this script's. Nothing is pulled, and all runs in a network namespace that leads nowhere.

Needs root, the docker client, Docker Compose, and Harbor installed in a virtual environment.
Exits with 1 if a reward differs or a target was missed.
"""

from __future__ import annotations

import argparse
import ctypes
import json
import os
import resource
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from container_tasks import TASKS
from harness import ROOT, STUDY, achieved, build, expect, machine, verdict

PR_SET_CHILD_SUBREAPER = 36
TARGET = 0.5
AGENTS = {"oracle": {"solution": True}, "nop": {"command": ["true"]}}

# Harbor's own option for more Compose files leaves out a separate verifier, which would then get a bridge.
DOCKER = """#!/bin/sh
if [ "$1" = compose ]; then shift; exec "{compose}" -f "{folder}/no-network.yaml" "$@"; fi
exec "{docker}" "$@"
"""

Rewards = dict[tuple[str, str], dict[str, float]]


@dataclass
class Cost:
    wall: float = 0
    cpu: float = 0


@contextmanager
def measured() -> Iterator[Cost]:
    """Counts the CPU of every descendant. The caller sets the wall time."""
    cost, before = Cost(), resource.getrusage(resource.RUSAGE_CHILDREN)
    yield cost
    with suppress(ChildProcessError):
        while True:
            os.wait()
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    cost.cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


class Bench:
    def __init__(self, folder: Path, options: argparse.Namespace) -> None:
        self.folder, self.options, self.runs = folder, options, 0
        for name, task in TASKS.items():
            task.write(folder / "tasks" / name)
        (folder / "bin").mkdir()
        shim = folder / "bin/docker"
        shim.write_text(DOCKER.format(compose=options.compose, docker=shutil.which("docker"), folder=folder))
        shim.chmod(0o755)
        (folder / "no-network.yaml").write_text("services: {main: {network_mode: none, pids_limit: 4096}}\n")
        # The monitor of each of the service's commands would otherwise linger for five minutes.
        (folder / "override.conf").write_text("[engine]\nexit_command_delay = 2\n")

    def timed(self, command: list[str | Path], environment: dict[str, str], cost: Cost) -> bytes:
        start = time.monotonic()
        done = subprocess.run(command, cwd=self.folder, env=environment, input=b"", capture_output=True, check=False)
        cost.wall = time.monotonic() - start
        if done.returncode:
            sys.exit(f"{command} exited with {done.returncode}:\n{(done.stdout + done.stderr)[-3000:].decode()}")
        return done.stdout

    def fresh(self) -> str:
        self.runs += 1
        return f"run-{self.runs}"

    def study(self, names: list[str], agents: list[str], times: int, at_once: int) -> tuple[Path, bytes, Cost]:
        dataset = {"harbor": "tasks", "where": {"id": names}, "verify": {name: TASKS[name].mode for name in names}}
        declaration = {
            "dataset": dataset,
            "container": {"network": "none"},
            "arms": {agent: AGENTS[agent] for agent in agents},
            "repetitions": times,
            "concurrency": at_once,
        }
        (self.folder / "study.json").write_text(json.dumps(declaration))
        out = self.folder / self.fresh()
        environment = {**os.environ, "STUDY_CONTAINER_ENGINE": str(self.options.engine)}
        with measured() as cost:
            report = self.timed([STUDY, "run", "study.json", "--format", "json", "--out", out], environment, cost)
        return out, report, cost

    def study_rewards(self) -> Rewards:
        out, _, _ = self.study(list(TASKS), list(AGENTS), 1, 2)
        scenarios = [json.loads(line)["id"] for line in (out / "inputs/scenarios.jsonl").read_text().splitlines()]
        # A scale makes the main reward a measure, whose judgment holds the number.
        main = {"id": "reward", "scale": [0, 1], "assertion": {"verifier": "reward"}}
        (self.folder / "rubric.json").write_text(json.dumps({"criteria": [main]}))
        graded = self.timed([STUDY, "grade", out, "--rubric", "rubric.json"], dict(os.environ), Cost())
        rewards: Rewards = {(name, agent): {} for name in TASKS for agent in AGENTS}
        for line in (out / "gradings" / json.loads(graded)["grading"] / "judgments.jsonl").read_text().splitlines():
            judgment = json.loads(line)
            _, scenario, arm = (int(part[1:]) - 1 for part in judgment["trial"].split("-"))
            if judgment["verdict"] == "measured":
                rewards[scenarios[scenario], list(AGENTS)[arm]][judgment["criterion"]] = judgment["score"]
        return rewards

    def harbor(
        self, path: str, agent: str, times: int, at_once: int
    ) -> tuple[list[tuple[str, dict[str, float]]], Cost]:
        address, job = self.folder / "engine.sock", self.fresh()
        environment = {
            "PATH": f"{self.folder}/bin:{os.environ['PATH']}",
            "HOME": str(self.folder),
            "DOCKER_HOST": f"unix://{address}",
            "DOCKER_BUILDKIT": "0",
            "HARBOR_TELEMETRY": "off",
            "LITELLM_LOCAL_MODEL_COST_MAP": "True",
            "CONTAINERS_CONF_OVERRIDE": str(self.folder / "override.conf"),
        }
        command = [self.options.harbor, "run", "-p", path, "-a", agent, "-k", str(times), "-n", str(at_once)]
        with measured() as cost:
            service = subprocess.Popen(
                [self.options.engine, "system", "service", "--time=0", f"unix://{address}"],
                env=environment,
                stderr=subprocess.DEVNULL,
            )
            try:
                while not address.exists() and service.poll() is None:
                    time.sleep(0.05)
                self.timed([*command, "-o", "jobs", "--job-name", job], environment, cost)
            finally:
                service.terminate()
                service.wait()
                address.unlink(missing_ok=True)
        trials = [json.loads(file.read_text()) for file in (self.folder / "jobs" / job).glob("*/result.json")]
        return [(each["task_name"], (each["verifier_result"] or {}).get("rewards") or {}) for each in trials], cost


def compare_rewards(bench: Bench) -> bool:
    ours = bench.study_rewards()
    theirs = {(name, agent): earned for agent in AGENTS for name, earned in bench.harbor("tasks", agent, 1, 4)[0]}
    for key, earned in ours.items():
        same = "same" if earned == theirs[key] else f"DIFFERS from Harbor's {theirs[key]}"
        print(f"{key[0]:<18}{key[1]:<8}{earned or 'no reward'}: {same}")
    return ours == theirs


def compare_costs(bench: Bench, further: int) -> bool:
    costs: dict[str, list[Cost]] = {"Study": [], "Harbor": []}
    for times in (1, 1 + further):
        _, report, cost = bench.study(["plain"], ["oracle"], times, 1)
        expect("Trials that Study achieved", achieved(report), [times])
        costs["Study"].append(cost)
        trials, cost = bench.harbor("tasks/plain", "oracle", times, 1)
        expect("Harbor's rewards", trials, [("plain", {"reward": 1})] * times)
        costs["Harbor"].append(cost)
    met = True
    for measure in ("cpu", "wall"):
        first = {tool: getattr(runs[0], measure) for tool, runs in costs.items()}
        each = {tool: (getattr(runs[1], measure) - first[tool]) / further for tool, runs in costs.items()}
        ratio = each["Study"] / each["Harbor"]
        met &= ratio <= TARGET
        print(f"{measure:<5}a run of one trial: Study {first['Study']:.2f} s, Harbor {first['Harbor']:.2f} s")
        print(f"{measure:<5}each further trial: Study {each['Study']:.2f} s, Harbor {each['Harbor']:.2f} s", end="")
        print(f", ratio {ratio:.2f}, target {TARGET}: {verdict(ratio <= TARGET)}")
    return met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--harbor", type=os.path.abspath, required=True, help="the harbor command")
    parser.add_argument("--compose", type=os.path.abspath, required=True, help="the docker-compose command")
    parser.add_argument("--engine", type=os.path.abspath, default=str(ROOT / ".build/engine/bin/podman"))
    parser.add_argument("--trials", type=int, default=5, help="how many further trials to time")
    parser.add_argument("--only", choices=["rewards", "costs"])
    options = parser.parse_args()
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        build()
        os.execvp("unshare", ["unshare", "--net", sys.executable, *sys.argv])
    # The engine's monitors leave their parents. As this process's orphans, their CPU is counted.
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1)
    print(machine())
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), options)
        same = options.only == "costs" or compare_rewards(bench)
        cheap = options.only == "rewards" or compare_costs(bench, options.trials)
    return 0 if same and cheap else 1


if __name__ == "__main__":
    sys.exit(main())
