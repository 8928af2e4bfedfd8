"""Places a job on the test hosts that hosts.sh makes."""

import functools
from collections.abc import Sequence
from pathlib import Path

from harness import needs
from harness.process import execute

TOOL = Path(__file__).with_name("hosts.sh")


def command(count: int, delay: str | None = None) -> list[str]:
    """The words that run what follows them on the first of `count` hosts."""
    return [str(TOOL), *(["--delay", delay] if delay else []), str(count)]


def launcher_options(pes_by_host: Sequence[int]) -> list[str]:
    slots = (f"node{number}:{pes}" for number, pes in enumerate(pes_by_host, 1))
    return ["--host", ",".join(slots)]


def round_robin_options(pes_by_host: Sequence[int]) -> list[str]:
    """Puts PE i on host i modulo the number of hosts."""
    dealt = spread(sum(pes_by_host), [1] * len(pes_by_host))
    assert tuple(pes_by_host) == dealt, f"dealing these PEs in turn gives {dealt}"
    return [*launcher_options(pes_by_host), "--map-by", "node"]


def spread(pes: int, shape: Sequence[int]) -> tuple[int, ...]:
    """Shares `pes` among hosts in the proportions of `shape`, using every host that it can."""
    counts = [1] * min(pes, len(shape))
    for _ in range(pes - len(counts)):
        emptiest = min(range(len(counts)), key=lambda host: counts[host] / shape[host])
        counts[emptiest] += 1
    return tuple(counts)


def require(delay: bool = False) -> None:
    if obstacle := _obstacle(delay):
        needs.unavailable(obstacle)


@functools.cache
def _obstacle(delay: bool) -> str | None:
    trial = execute([*command(1, "1" if delay else None), "true"])
    return f"cannot make test hosts: {trial.stderr.strip()}" if trial.status else None
