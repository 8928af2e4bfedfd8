"""Runs a command under a time-out, and leaves none of its processes behind."""

import contextlib
import os
import re
import shlex
import signal
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import pytest

Word = str | int | float | Path
Environment = Mapping[str, Word | None]

SETTING_PREFIXES = ("ORIEL_", "SHMEM_", "SMA_")
SHOWN_CHARACTERS = 8000
# Open MPI 5 prints these for any program that makes a window, on a machine with only loopback.
OPEN_MPI_5_CHATTER = re.compile(
    r"\[[^]]*\]\[\[\d+,\d+\],\d+\]\[btl_tcp_proc\.c[^]]*\] "
    r"|Unable to find reachable pairing between local and remote interfaces\n*"
    # Its launcher prints this when the remote shell starts faster than the launcher goes on.
    r"|\[[^]]*\] plm:ssh: Warning: setpgid.*\n"
)


@dataclass(frozen=True)
class Result:
    status: int
    stdout: str
    stderr: str
    command: str = field(default="", compare=False)

    def ok(self) -> "Result":
        __tracebackhide__ = True
        assert self.status == 0, str(self)
        return self

    def __str__(self) -> str:
        return (
            f"status {self.status} from {self.command}\n"
            f"--- stdout\n{_shorten(self.stdout)}\n--- stderr\n{_shorten(self.stderr)}"
        )


def execute(
    command: Sequence[Word],
    *,
    env: Environment | None = None,
    cwd: Path | None = None,
    stdin: str = "",
    timeout: float = 60,
) -> Result:
    """Runs `command` without the caller's Oriel settings. In `env`, None removes a variable."""
    __tracebackhide__ = True
    words = [str(word) for word in command]
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(SETTING_PREFIXES)}
    given = {**inherited, **(env or {})}
    # Files, not pipes: a stray process that held a pipe open would hang the test.
    with (
        tempfile.TemporaryFile("w+") as feed,
        tempfile.TemporaryFile("w+", errors="replace") as out,
        tempfile.TemporaryFile("w+", errors="replace") as err,
    ):
        feed.write(stdin)
        feed.seek(0)
        process = subprocess.Popen(
            words,
            env={name: str(value) for name, value in given.items() if value is not None},
            cwd=cwd,
            stdin=feed,
            stdout=out,
            stderr=err,
            start_new_session=True,
        )
        timed_out = False
        try:
            process.wait(timeout)
        except subprocess.TimeoutExpired:
            timed_out = True
        finally:
            if process.poll() is None:
                _end_job(process)
        out.seek(0)
        err.seek(0)
        output, errors = (OPEN_MPI_5_CHATTER.sub("", stream.read()) for stream in (out, err))
        result = Result(process.returncode, output, errors, shlex.join(words))
    if timed_out:
        pytest.fail(f"no end after {timeout} s; {result}", pytrace=False)
    return result


def descendants(ancestor: int) -> list[int]:
    table = subprocess.check_output(["ps", "-A", "-o", "pid=", "-o", "ppid="], text=True)
    parents = {int(pid): int(parent) for pid, parent in map(str.split, table.splitlines())}
    family = [ancestor]
    for member in family:
        family.extend(pid for pid, parent in parents.items() if parent == member)
    return family[1:]


def _end_job(process: "subprocess.Popen[bytes]") -> None:
    """Launchers put their PEs in other sessions, so a signal to the group would miss them."""
    family = descendants(process.pid)
    process.terminate()  # lets the launcher remove its files
    with contextlib.suppress(subprocess.TimeoutExpired):
        process.wait(2)
    for pid in family:
        with contextlib.suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)
    process.kill()
    process.wait()


def _shorten(text: str) -> str:
    half = SHOWN_CHARACTERS // 2
    return text if len(text) <= SHOWN_CHARACTERS else f"{text[:half]}\n[...]\n{text[-half:]}"
