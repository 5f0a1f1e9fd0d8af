"""Running commands: tools that must succeed, and tests under limits."""

import os
import resource
import signal
import subprocess
import tempfile
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

MEMORY_BYTES = 4 << 30
FILE_BYTES = 256 << 20


class Failure(Exception):
    """A step without which the checks cannot go on."""


@dataclass(frozen=True)
class Run:
    passed: bool
    output: str
    seconds: float


def tool(command: Sequence[str | Path], folder: Path) -> str:
    """The stdout of a command that must succeed."""
    words = [str(word) for word in command]
    try:
        done = subprocess.run(
            words, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace", check=False
        )
    except OSError as error:
        raise Failure(f"cannot start {words[0]}: {error}") from error
    if done.returncode:
        raise Failure(f"{' '.join(words)[:200]} failed in {folder}:\n{(done.stderr or done.stdout)[-2000:]}")
    return done.stdout


def limited(
    command: Sequence[str | Path], folder: Path, seconds: float, variables: Mapping[str, str] | None = None
) -> Run:
    """Runs a test, and ends all that it has started. `seconds` limits its CPU time, which load does not use up."""

    def restrict() -> None:
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
        resource.setrlimit(resource.RLIMIT_FSIZE, (FILE_BYTES, FILE_BYTES))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        signal.setitimer(signal.ITIMER_PROF, seconds)

    with tempfile.TemporaryFile() as output:
        start = time.monotonic()
        process = subprocess.Popen(
            command,
            cwd=folder,
            env={**os.environ, **(variables or {})},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
            preexec_fn=restrict,  # noqa: PLW1509 (there are no threads)
        )
        try:
            with suppress(subprocess.TimeoutExpired):
                process.wait(10 + 5 * seconds)
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
        passed = process.wait() == 0
        output.seek(0)
        return Run(passed, output.read(16 << 20).decode(errors="replace"), time.monotonic() - start)
