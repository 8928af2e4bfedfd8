"""Reads an assignment's TOML file."""

import difflib
import re
import shlex
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tomllib


class AssignmentError(Exception):
    pass


@dataclass(frozen=True)
class Test:
    name: str
    output: str
    input: str = ""
    arguments: tuple[str, ...] = ()
    pes: tuple[int, ...] = (1, 2, 3, 4)
    threads: int = 2
    tolerance: float = 1e-6
    ignore: re.Pattern[str] | None = None
    time_limit: float = 60
    seeds: int = 3
    schedules: int = 0
    points: float = 1


@dataclass(frozen=True)
class Assignment:
    flags: tuple[str, ...]
    files: tuple[Path, ...]
    tests: tuple[Test, ...]


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise ValueError("text in quotes")
    return value


def _words(value: object) -> tuple[str, ...]:
    if isinstance(value, list):
        return tuple(map(str, value))
    try:
        return tuple(shlex.split(str(value)))
    except ValueError:
        raise ValueError("words whose quotes match") from None


def _number(value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value < 1e9:
        raise ValueError("a number from 0")
    return value


def _seconds(value: object) -> float:
    if _number(value) == 0:
        raise ValueError("a number of seconds above 0")
    return _number(value)


def _count(value: object, least: int = 0) -> int:
    if isinstance(value, bool) or not isinstance(value, int) or value < least:
        raise ValueError(f"a whole number from {least}")
    return value


def _pe_counts(value: object) -> tuple[int, ...]:
    counts = value if isinstance(value, list) and value else [value]
    return tuple(_count(count, least=1) for count in counts)


def _pattern(value: object) -> re.Pattern[str]:
    try:
        return re.compile(_text(value))
    except re.error as error:
        raise ValueError(f"a regular expression ({error})") from None


Readers = dict[str, Callable[[object], Any]]
TEST_KEYS: Readers = {
    "name": _text,
    "output": _text,
    "output_file": _text,
    "input": _text,
    "input_file": _text,
    "arguments": _words,
    "pes": _pe_counts,
    "threads": lambda value: _count(value, least=1),
    "tolerance": _number,
    "ignore": _pattern,
    "time_limit": _seconds,
    "seeds": _count,
    "schedules": _count,
    "points": _number,
}


def _tables(value: object) -> list[dict[str, object]]:
    if not isinstance(value, list) or not all(isinstance(table, dict) for table in value):
        raise ValueError("tables that each start with [[test]]")
    return value


TOP_KEYS: Readers = {**TEST_KEYS, "flags": _words, "files": _words, "test": _tables}


def _read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise AssignmentError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeError:
        raise AssignmentError(f"cannot read {path}: save it as UTF-8") from None


def _read_table(
    table: dict[str, object], readers: Readers, place: str, folder: Path
) -> dict[str, Any]:
    values = {}
    for typed, value in table.items():
        key = typed.lower().replace("-", "_")
        if key in TOP_KEYS and key not in readers:
            raise AssignmentError(f"{place}: {typed} must come before the first [[test]]")
        if key not in readers:
            nearest = difflib.get_close_matches(key, readers, n=1, cutoff=0)[0]
            raise AssignmentError(f"{place}: there is no key {typed!r}; did you mean {nearest}?")
        try:
            values[key] = readers[key](value)
        except ValueError as wanted:
            raise AssignmentError(f"{place}: {typed} is {value!r}, but takes {wanted}") from None
    for key in ("input", "output"):
        if key in values and f"{key}_file" in values:
            raise AssignmentError(f"{place}: give either {key} or {key}_file")
        if f"{key}_file" in values:
            values[key] = _read_text(folder / values.pop(f"{key}_file"))
    return values


def read_assignment(path: Path) -> Assignment:
    try:
        document = tomllib.loads(_read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise AssignmentError(f"{path} is not TOML: {error}") from None
    defaults = _read_table(document, TOP_KEYS, str(path), path.parent)
    flags = defaults.pop("flags", ())
    files = tuple(path.parent / name for name in defaults.pop("files", ()))
    for file in files:
        if not file.is_file():
            raise AssignmentError(f"{path}: files names {file}, which is no file")

    tests = []
    for number, table in enumerate(defaults.pop("test", None) or [{}], start=1):
        place = f"{path}, test {number}"
        values = {"name": f"test {number}", **defaults}
        values |= _read_table(table, TEST_KEYS, place, path.parent)
        if "output" not in values:
            raise AssignmentError(f"{place}: give the expected output, or an output_file")
        tests.append(Test(**values))
    return Assignment(flags, files, tuple(tests))
