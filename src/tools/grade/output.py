"""Compares what the PEs printed with what a test expects."""

import math
import re
from collections import defaultdict
from decimal import Decimal

from .assignment import Test

TAG = re.compile(r"^\[(\d+)\] ", re.MULTILINE)
# Fortran writes an exponent with D. A sign after a digit is a dash, as in "0-15".
TOKEN = re.compile(r"((?:(?<!\d)[-+])?(?:\d+\.\d+|\.\d+|\d+)(?:[ed][-+]?\d{1,4})?)|[^\W\d]+|\S")

Line = tuple[str | Decimal | float, ...]


def without_tags(text: str) -> str:
    return TAG.sub("", text)


def _tokens(line: str) -> Line:
    """Whole numbers stay exact."""
    tokens: list[str | Decimal | float] = []
    for token in TOKEN.finditer(line.casefold()):
        if not token[1]:
            tokens.append(token[0])
        elif token[1].lstrip("+-").isdigit():
            tokens.append(Decimal(token[1]))
        else:
            tokens.append(float(token[1].replace("d", "e")))
    return tuple(tokens)


def _matches(got: Line, expected: Line, tolerance: float) -> bool:
    return len(got) == len(expected) and all(
        math.isclose(float(mine), theirs, rel_tol=tolerance, abs_tol=tolerance)
        if isinstance(theirs, float) and not isinstance(mine, str)
        else mine == theirs
        for mine, theirs in zip(got, expected, strict=True)
    )


def _counts(line: str, test: Test) -> bool:
    return bool(line.strip()) and not (test.ignore and test.ignore.search(line))


class _Queues:
    """Numbers each PE's lines from any one to its last. Equal queues get the same number, so PEs
    that print the same do not multiply the orders that must be tried. 0 is the empty queue."""

    def __init__(self) -> None:
        self._numbers: dict[tuple[str, int], int] = {}
        self.first_and_rest: list[tuple[str, int]] = [("", 0)]

    def add(self, lines: list[str]) -> int:
        rest = 0
        for line in reversed(lines):
            if (line, rest) not in self._numbers:
                self._numbers[line, rest] = len(self.first_and_rest)
                self.first_and_rest.append((line, rest))
            rest = self._numbers[line, rest]
        return rest


def _lines_by_pe(tagged: str, test: Test) -> list[list[str]]:
    by_pe = defaultdict(list)
    for line in tagged.split("\n"):
        tag = TAG.match(line)
        if _counts(without_tags(line), test):
            by_pe[tag and tag[1]].append(without_tags(line).strip())
    return list(by_pe.values())


def first_difference(tagged: str, test: Test) -> str | None:
    """Each PE must print its lines in the expected order, but the PEs may take turns in any way."""
    queues = _Queues()
    states = {tuple(sorted(map(queues.add, _lines_by_pe(tagged, test))))}
    for number, line in enumerate(test.output.splitlines(), start=1):
        if not _counts(line, test):
            continue
        expected, following = _tokens(line), set()
        for state in states:
            for at, queue in enumerate(state):
                first, rest = queues.first_and_rest[queue]
                if queue and _matches(_tokens(first), expected, test.tolerance):
                    following.add(tuple(sorted((*state[:at], rest, *state[at + 1 :]))))
        if not following:
            return f"Output line {number} should be {line.strip()!r}, {_next(queues, states)}"
        states = following
    if all(map(any, states)):
        return f"The output should have ended, {_next(queues, states)}"
    return None


def _next(queues: _Queues, states: set[tuple[int, ...]]) -> str:
    lines = [queues.first_and_rest[queue][0] for queue in min(states) if queue]
    return f"but the program printed {lines[0][:200]!r}." if lines else "but the output has ended."
