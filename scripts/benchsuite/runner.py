"""Builds a group's program for each contender, and runs them in turn."""

import hashlib
import os
import shlex
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from datetime import date
from pathlib import Path

from benchsuite import ROOT, BenchError
from benchsuite.contenders import SOURCES, Contender
from benchsuite.groups import Group
from benchsuite.results import GroupResult, Series, describe_machine

JOB_TIME_LIMIT = 300
AS_ROOT = {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"}


def _execute(command: Sequence[str], contender: Contender) -> str:
    with subprocess.Popen(
        command,
        env={**os.environ, **AS_ROOT, **contender.environment},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        errors="replace",
    ) as process:
        try:
            output, errors = process.communicate(timeout=JOB_TIME_LIMIT)
        except subprocess.TimeoutExpired:
            raise BenchError(f"no end after {JOB_TIME_LIMIT} s: {shlex.join(command)}") from None
        finally:
            process.terminate()  # Unlike a kill, this lets a launcher end its PEs.
    if process.returncode != 0:
        raise BenchError(
            f"{contender.name} failed with status {process.returncode}: {shlex.join(command)}\n"
            f"{errors.strip()}"
        )
    return output


def build(contender: Contender, program: str, folder: Path) -> Path:
    """Compiles the program, unless nothing that goes into it has changed since the last time."""
    source = contender.source(program)
    command = [*contender.compiler, "-O3", str(source)]
    binary = folder / f"{program}-{hashlib.sha256(repr(command).encode()).hexdigest()[:12]}"
    inputs = [source, Path(command[0]), *SOURCES.rglob("*.h"), *(ROOT / "include").rglob("*.h")]
    if not binary.exists() or binary.stat().st_mtime < max(p.stat().st_mtime for p in inputs):
        folder.mkdir(parents=True, exist_ok=True)
        _execute([*command, "-o", str(binary)], contender)
    return binary


def _run_once(
    group: Group, contender: Contender, binary: Path, pes: int
) -> Iterator[tuple[str, int, float, str]]:
    """Yields row, size, value and unit."""
    rows = group.rows_for(contender.kind)
    command = [*contender.launch(group, pes), str(binary)]
    if group.simulated_hosts:
        command = ["env", "SHMEM_SYMMETRIC_SIZE=8M", *command]  # Hundreds of PEs share the memory.
    if group.program != "hello":
        command += ["--sizes", ",".join(map(str, group.sizes)), "--ms", str(group.sample_ms), *rows]
    start = time.perf_counter_ns()
    output = _execute(command, contender)
    if "hello" in rows:
        yield "hello", 8, time.perf_counter_ns() - start, "ns"
    missing = set(rows) - {"hello", "resident"}
    for words in map(str.split, output.splitlines()):
        if len(words) == 4 and words[0] in rows:
            missing.discard(words[0])
            yield words[0], int(words[1]), float(words[2]), words[3]
    if missing:
        raise BenchError(f"no value for {', '.join(sorted(missing))} from: {shlex.join(command)}")


def _show_progress(text: str) -> None:
    if sys.stderr.isatty():
        print(f"\r\033[K{text}", end="", file=sys.stderr, flush=True)
    elif text:
        print(text, file=sys.stderr, flush=True)


def measure(group: Group, everyone: Sequence[Contender], folder: Path, label: str) -> GroupResult:
    """Each round runs every contender once; every other round goes backwards."""
    contenders = [c for c in everyone if c.kind in group.kinds and group.rows_for(c.kind)]
    _show_progress(f"{label}: building")
    entries = [(c, build(c, group.program, folder)) for c in contenders]
    series: dict[tuple[str, str, int, int], Series] = {}
    for pes in group.pes:
        for number in range(1, group.rounds + 1):
            _show_progress(f"{label}: {pes} PEs, round {number} of {group.rounds}")
            for contender, binary in entries if number % 2 else reversed(entries):
                for row, size, value, unit in _run_once(group, contender, binary, pes):
                    new = Series(
                        contender.name, contender.kind, contender.mpi, row, size, pes, unit
                    )
                    series.setdefault((contender.name, row, size, pes), new).values.append(value)
    _show_progress("")
    today = date.today().isoformat()
    return GroupResult(group.name, group.title, describe_machine(), today, list(series.values()))
