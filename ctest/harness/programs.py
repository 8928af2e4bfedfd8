"""Compiles test programs, and keeps them until a file that they were made from changes."""

import hashlib
import json
import os
import shlex
from collections.abc import Iterable, Sequence
from pathlib import Path

from harness.locks import locked
from harness.process import execute

COMPILE_SECONDS = 300


def compile_cached(compiler: Path, source: Path, flags: Sequence[str], cache: Path) -> Path:
    __tracebackhide__ = True
    command = [str(compiler), str(source), *flags]
    folder = cache / hashlib.sha256(json.dumps(command).encode()).hexdigest()[:16]
    program, record, draft = folder / source.stem, folder / "inputs.json", folder / "draft"
    # Tests share the cache. A second compilation would replace a program that another test runs.
    with locked(folder):
        if program.exists() and record.exists():
            inputs = json.loads(record.read_text())
            if inputs == _digests(inputs):
                return program
        # Each file gets its real name only when it is whole, since a test run may be interrupted.
        compiled = execute([*command, "-MMD", "-MF", "-", "-o", draft], timeout=COMPILE_SECONDS)
        rules = compiled.ok().stdout
        draft.replace(program)
        draft.write_text(json.dumps(_digests(_inputs(command, rules))))
        draft.replace(record)
    return program


def _inputs(command: Sequence[str], rules: str) -> list[str]:
    words = [*command, *shlex.split(rules.replace("\\\n", " ").replace("'", "\\'"))]
    if "-static-liboriel" in command or "--check" in command:
        words += map(str, Path(command[0]).parent.parent.glob("lib/*.a"))
    return [os.path.abspath(word) for word in words if os.path.isfile(word)]


def _digests(files: Iterable[str]) -> dict[str, str]:
    return {
        name: hashlib.sha256(Path(name).read_bytes()).hexdigest()
        for name in files
        if os.path.isfile(name)
    }
