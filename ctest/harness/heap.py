"""Reads what SHMEM_INFO and Oriel's errors say about the heap."""

import re

from harness.process import Result


def info(result: Result, name: str) -> str:
    """The first word of that line of the output."""
    __tracebackhide__ = True
    line = re.search(rf"^{name}: (\w+)", result.ok().stdout, re.MULTILINE)
    assert line, str(result)
    return line[1]


def size_mib(result: Result) -> float:
    return int(info(result, "heap")) / (1 << 20)


def offered_mib(result: Result, limit: str) -> int:
    """The size that Oriel offers when it refuses a heap because of that limit."""
    __tracebackhide__ = True
    offer = re.search(
        rf"shmem_init: SHMEM_SYMMETRIC_SIZE asks .*{limit}.* holds (\d+)K each", result.stderr
    )
    assert result.status == 1 and offer, str(result)
    return int(offer[1]) >> 10
