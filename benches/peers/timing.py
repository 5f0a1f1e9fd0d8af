"""What the side-by-side runs share: their settings, CPU time and peak memory, and the line that reports a ratio."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")

# A child's peak memory starts at its parent's, so a bare interpreter starts it, not one that holds matrices.
LAUNCHER = """
import os, sys
_, status, used = os.wait4(os.posix_spawnp(sys.argv[2], sys.argv[2:], os.environ), 0)
os.write(int(sys.argv[1]), f"{used.ru_utime + used.ru_stime} {used.ru_maxrss}".encode())
sys.exit(status != 0)
"""


@dataclass(frozen=True)
class Bench:
    """What a module's `run` is given."""

    root: Path
    suitelab: Path
    corpus: Path | None
    # An empty folder on disk, removed afterwards.
    scratch: Path
    # Only show that the module runs: tiny inputs, one round.
    once: bool


@dataclass(frozen=True)
class Usage:
    """A finished process, with all its threads and the children that it waited for."""

    cpu_seconds: float
    # Never below the launcher's own, about 10 MB.
    peak_bytes: int
    stdout: str
    wall_seconds: float


def process(
    command: Sequence[str | Path], *, rounds: int = 1, cwd: Path | None = None, env: Mapping[str, str] | None = None
) -> Usage:
    """Runs a command, with `env` added to the environment, and returns the round of median CPU time."""

    def one_round() -> Usage:
        with tempfile.TemporaryFile() as figures:
            start = time.monotonic()
            done = subprocess.run(
                [sys.executable, "-I", "-S", "-c", LAUNCHER, str(figures.fileno()), *command],
                capture_output=True,
                check=False,
                cwd=cwd,
                env={**os.environ, **(env or {})},
                pass_fds=[figures.fileno()],
                text=True,
            )
            wall_seconds = time.monotonic() - start
            if done.returncode != 0:
                raise RuntimeError(f"{' '.join(map(str, command))} failed:\n{done.stderr}")
            figures.seek(0)
            seconds, peak = figures.read().split()
        return Usage(float(seconds), int(peak) * (1 if sys.platform == "darwin" else 1024), done.stdout, wall_seconds)

    return sorted((one_round() for _ in range(rounds)), key=lambda usage: usage.cpu_seconds)[rounds // 2]


def call(function: Callable[[], T], *, rounds: int = 1) -> tuple[float, T]:
    """Calls a function, and returns the median CPU seconds of all this process's threads, and the last result."""
    times = []
    for _ in range(rounds):
        start = time.process_time()
        result = function()
        times.append(time.process_time() - start)
    return sorted(times)[rounds // 2], result


def at_least(what: str, value: float, target: float, unit: str = "×") -> None:
    """Prints a figure that should reach its target."""
    _report(what, value, unit, f"at least {target:g}", value >= target)


def at_most(what: str, value: float, target: float, unit: str = "×") -> None:
    """Prints a figure that should stay within its target."""
    _report(what, value, unit, f"at most {target:g}", value <= target)


def _report(what: str, value: float, unit: str, target: str, is_met: bool) -> None:
    print(f"{what}: {value:.2f}{unit} (target {target}{unit}: {'met' if is_met else 'missed'})")
