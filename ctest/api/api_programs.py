"""Builds the programs that several of this folder's tests use."""

import functools
from pathlib import Path

import typed_calls

from harness.locks import locked

PROGRAMS = Path(__file__).parent / "programs"


@functools.cache
def typed_table(oriel, binding):
    """The object file that calls every typed routine in one binding."""
    text = typed_calls.source(binding)
    source = oriel.build / "test-programs" / f"{binding}.{'cpp' if binding == 'overloads' else 'c'}"
    with locked(source.parent):
        if not source.exists() or source.read_text() != text:
            source.write_text(text)
    return oriel.compile(source, "-c", "-O0", "-g0", "-fno-sanitize=all", f"-I{PROGRAMS / 'typed'}")


@functools.cache
def typed(oriel, binding):
    folder = PROGRAMS / "typed"
    models = [oriel.compile(c, "-c") for c in sorted(folder.glob("*.c")) if c.name != "main.c"]
    return oriel.compile(folder / "main.c", *models, typed_table(oriel, binding))


@functools.cache
def suite(oriel):
    return oriel.compile(
        *sorted((PROGRAMS / "suite").glob("*.c"), key=lambda c: c.name != "main.c")
    )


@functools.cache
def program(oriel, name, *flags):
    return oriel.compile(PROGRAMS / f"{name}.c", "-pthread", *flags)
