"""Runs a command that a submission may make endless, in time or in output."""

import contextlib
import os
import signal
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import IO

MOST_OUTPUT_BYTES = 16 << 20
PATIENCE_SECONDS = 10


@dataclass(frozen=True)
class Outcome:
    status: int
    stdout: str
    stderr: str
    took_too_long: bool
    printed_too_much: bool


def _end(process: subprocess.Popen[bytes]) -> None:
    """SIGTERM comes first, since only the launcher knows where its PEs are."""
    process.terminate()
    with contextlib.suppress(subprocess.TimeoutExpired):
        process.wait(PATIENCE_SECONDS)
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def _size(*files: IO[bytes]) -> int:
    return sum(os.fstat(file.fileno()).st_size for file in files)


def _text(file: IO[bytes]) -> str:
    file.seek(0)
    return file.read(MOST_OUTPUT_BYTES).decode(errors="replace")


def run_command(
    command: list[str],
    folder: Path,
    seconds: float,
    stdin: str = "",
    settings: dict[str, str] | None = None,
) -> Outcome:
    with (
        tempfile.TemporaryFile() as given,
        tempfile.TemporaryFile() as out,
        tempfile.TemporaryFile() as err,
    ):
        given.write(stdin.encode())
        given.seek(0)
        deadline = time.monotonic() + seconds
        # In a session of its own, a program that signals its process group cannot reach the grader.
        process = subprocess.Popen(
            command,
            cwd=folder,
            env={**os.environ, **(settings or {})},
            stdin=given,
            stdout=out,
            stderr=err,
            start_new_session=True,
        )
        try:
            while time.monotonic() < deadline and _size(out, err) <= MOST_OUTPUT_BYTES:
                with contextlib.suppress(subprocess.TimeoutExpired):
                    process.wait(0.05)
                    break
            flooded = _size(out, err) > MOST_OUTPUT_BYTES
            late = process.poll() is None and not flooded
        finally:
            _end(process)
        return Outcome(process.returncode, _text(out), _text(err), late, flooded)
