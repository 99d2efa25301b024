"""Measures whole process trees, inside Linux namespaces where loopback is the only network.

This script is process 1 there. It sees no process of the machine's and adopts every orphan, so whatever appears while a
command runs is that command's, and nothing outlives the script.
"""

from __future__ import annotations

import os
import resource
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

SAMPLE_SECONDS = 0.1
MIB = 1024 * 1024


@dataclass(frozen=True)
class Cost:
    wall_seconds: float
    cpu_seconds: float
    peak_mib: float


class Failed(Exception):
    """A command did not do its job, so its cost means nothing."""


def inside() -> bool:
    return os.getpid() == 1 and [name for _, name in socket.if_nameindex()] == ["lo"]


def enter() -> None:
    """Starts this script again in the namespaces."""
    if os.getpid() == 1:
        sys.exit("A new network namespace should have loopback alone, but this one has more")
    unshare = ["unshare", "--map-root-user", "--net", "--pid", "--mount-proc", "--kill-child"]
    sys.stdout.flush()
    os.execvp("unshare", [*unshare, "sh", "-c", 'ip link set lo up && exec "$@"', "sh", sys.executable, *sys.argv])


def processes() -> set[int]:
    return {int(name) for name in os.listdir("/proc") if name.isdigit()}


def resident_mib(pids: set[int]) -> float:
    pages = 0
    for pid in pids:
        with suppress(OSError):  # it has just ended
            pages += int(Path(f"/proc/{pid}/statm").read_text().split()[1])
    return pages * resource.getpagesize() / MIB


def measure_tree(
    command: Sequence[str | Path],
    folder: Path,
    environment: Mapping[str, str],
    *,
    exit_code: int = 0,
    stop_when: Callable[[], bool] | None = None,
) -> tuple[bytes, Cost]:
    """Its output and cost. Memory is the most that the tree held in a sample, or one process's own peak if higher."""
    others, ended, sampled_mib = processes(), threading.Event(), 0.0

    def watch() -> None:
        nonlocal sampled_mib, stop_when
        while not ended.wait(SAMPLE_SECONDS):
            sampled_mib = max(sampled_mib, resident_mib(processes() - others))
            if stop_when is not None and stop_when():
                os.kill(process.pid, signal.SIGTERM)  # Popen would poll first, and could take the status from wait4
                stop_when = None

    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        watcher = threading.Thread(target=watch, daemon=True)
        start = time.monotonic()
        process = subprocess.Popen(
            command, cwd=folder, env=environment, stdin=subprocess.DEVNULL, stdout=output, stderr=errors
        )
        watcher.start()
        _, status, usage = os.wait4(process.pid, 0)
        wall_seconds = time.monotonic() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        usages = [usage]
        while orphans := processes() - others:
            for orphan in orphans:
                with suppress(ChildProcessError):  # its own parent is still there to wait for it
                    usages.append(os.wait4(orphan, 0)[2])
        ended.set()
        watcher.join()
        output.seek(0)
        errors.seek(0)
        if process.returncode != exit_code:
            said = (output.read()[-500:] + errors.read()[-2000:]).decode(errors="replace")
            raise Failed(f"{' '.join(map(str, command))} exited with {process.returncode}:\n{said}")
        cpu_seconds = sum(each.ru_utime + each.ru_stime for each in usages)
        return output.read(), Cost(wall_seconds, cpu_seconds, max(sampled_mib, usage.ru_maxrss / 1024))
