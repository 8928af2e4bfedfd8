"""The tests that --quick runs."""

import functools
import re
from pathlib import Path

LIST = Path(__file__).resolve().parents[1] / "quick.txt"


@functools.cache
def patterns() -> list[str]:
    lines = (line.strip() for line in LIST.read_text().splitlines())
    return [line for line in lines if line and not line.startswith("#")]


def matches(pattern: str, test_id: str) -> bool:
    """As on pytest's command line, a file or a function stands for all of its tests."""
    expression = ".*".join(map(re.escape, f"ctest/{pattern}".split("*")))
    return bool(re.match(rf"{expression}($|::|\[)", test_id))


def selects(test_id: str) -> bool:
    return any(matches(pattern, test_id) for pattern in patterns())
