"""Small tasks in Harbor's format, one for each part of it that decides a reward.

None forbids the network, since Harbor would then fetch an image for its firewall. The benchmark takes it away.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path

IMAGE = "localhost/study-base:bookworm"
PREBUILT = f'[environment]\ndocker_image = "{IMAGE}"\n'
SOLVE = "echo 42 >/tmp/answer"
SOLVED = '[ "$(cat /tmp/answer)" = 42 ]'
FETCH = 'python3 -c \'import urllib.request as u; assert u.urlopen("http://127.0.0.1:8000/answer").read() == b"42\\n"\''


def rewarding(condition: str) -> str:
    return f"if {condition}; then echo 1; else echo 0; fi >/logs/verifier/reward.txt"


@dataclass(frozen=True)
class Task:
    """A step is its solution and its test. `mode` is the one that Study needs."""

    settings: str = PREBUILT
    solution: str = SOLVE
    test: str = rewarding(SOLVED)
    steps: dict[str, tuple[str, str]] = field(default_factory=dict)
    files: dict[str, str] = field(default_factory=dict)
    mode: str = "snapshot"

    def write(self, folder: Path) -> None:
        files = {"task.toml": self.settings, **self.files}
        parts = {f"steps/{name}/": step for name, step in self.steps.items()} or {"": (self.solution, self.test)}
        for prefix, (solution, test) in parts.items():
            files[prefix + "instruction.md"] = "Do what the solution does.\n"
            files[prefix + "solution/solve.sh"] = f"#!/bin/bash\n{solution}\n"
            files[prefix + "tests/test.sh"] = f"#!/bin/bash\n{test}\n"
        (folder / "environment").mkdir(parents=True)
        for name, text in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text)


TWO_STEPS = '[[steps]]\nname = "one"\n{}[[steps]]\nname = "two"\n'
FIRST = (SOLVE, rewarding(SOLVED))

TASKS = {
    "plain": Task(),
    "deleted-file": Task(solution="rm /etc/issue", test=rewarding("[ ! -e /etc/issue ]")),
    "uploaded-files": Task(
        PREBUILT + 'workdir = "/app"\nenv = {WORD = "two"}\n[verifier.env]\nWANT = "one two"\n',
        'echo "$(cat given) $WORD" >made',
        rewarding('[ "$(cat made)" = "$WANT" ]'),
        files={"environment/given": "one"},
    ),
    "image-user": Task(
        "",
        "id -un >who",
        rewarding('[ "$(cat /tmp/who) $(id -un) $HOME" = "nobody nobody /nonexistent" ]'),
        files={"environment/Dockerfile": f"FROM {IMAGE}\nWORKDIR /tmp\nUSER nobody\n"},
    ),
    "task-users": Task(
        PREBUILT + '[agent]\nuser = "nobody"\n[verifier]\nuser = "daemon"\n',
        "echo $(id -un) $HOME >/tmp/who; touch /etc/forbidden; true",
        rewarding(
            '[ "$(cat /tmp/who) $(id -un) $HOME" = "nobody /nonexistent daemon /usr/sbin" ] && [ ! -e /etc/forbidden ]'
        ),
    ),
    "named-rewards": Task(
        test=f'{SOLVED} && r=1 || r=0; echo "{{\\"reward\\": $r, \\"style\\": 0.25}}" >/logs/verifier/reward.json\n'
        "echo 0.5 >/logs/verifier/reward.txt"
    ),
    "no-reward": Task(test="true"),
    "agent-crash": Task(solution=f"{SOLVE}; exit 3"),
    "agent-timeout": Task(PREBUILT + "[agent]\ntimeout_sec = 12\n", f"{SOLVE}; sleep 60; rm /tmp/answer"),
    "verifier-timeout": Task(PREBUILT + "[verifier]\ntimeout_sec = 8\n", test="sleep 60; " + rewarding(SOLVED)),
    "steps-mean": Task(
        PREBUILT + TWO_STEPS.format(""),
        steps={
            "one": FIRST,
            "two": ("true", f"{SOLVED} && cat /tmp/share >/logs/verifier/reward.txt || {{ {FIRST[1]}; }}"),
        },
        files={"steps/two/workdir/setup.sh": "echo 0.5 >/tmp/share\n"},
    ),
    "steps-final": Task(
        'multi_step_reward_strategy = "final"\n' + PREBUILT + TWO_STEPS.format(""),
        steps={"one": ("true", rewarding(SOLVED)), "two": FIRST},
    ),
    "steps-min-reward": Task(
        PREBUILT + TWO_STEPS.format("min_reward = 1.0\n"), steps={"one": FIRST, "two": ("true", rewarding("true"))}
    ),
    "service": Task(
        solution=f"{SOLVE}; cd /tmp; setsid python3 -m http.server 8000 -b 127.0.0.1 >/dev/null 2>&1 &\n"
        f"until {FETCH} 2>/dev/null; do sleep 0.2; done",
        test=rewarding(FETCH),
        mode="services",
    ),
    "live-process": Task(
        solution="setsid sleep 600 >/dev/null 2>&1 & echo $! >/tmp/pid",
        test=rewarding('grep -q 600 "/proc/$(cat /tmp/pid)/cmdline"'),
        mode="shared",
    ),
    "separate-verifier": Task(
        'artifacts = ["/tmp/answer"]\n' + PREBUILT + '[verifier]\nenvironment_mode = "separate"\n',
        f"{SOLVE}; touch /tmp/other /logs/artifacts/note",
        rewarding(f"{SOLVED} && [ ! -e /tmp/other ] && [ -e /logs/artifacts/note ]"),
    ),
}
