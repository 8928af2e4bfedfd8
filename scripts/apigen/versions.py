"""Which version of OpenSHMEM brought each routine, so that a header can leave out later ones."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from .model import Family

OLDEST = 4
# The first pattern that fits a family's stem gives its minor version.
STEMS = (
    (6, "query_initialized|team_ptr|ctx_session_.*|ib(put|get)|signal_(add|set)|pe_quiet|.*scan"),
    (5, "pcontrol|malloc_with_hints|atomic_.*_nbi|.*signal.*|(wait_until|test)_(all|any|some).*"),
)


def minor_version(family: Family) -> int:
    otherwise = 5 if "shmem_team_t" in family.parameters else OLDEST
    return next((minor for minor, stems in STEMS if re.fullmatch(stems, family.stem)), otherwise)


def guarded(lines: Iterable[tuple[Family, str]]) -> Iterator[str]:
    """Puts each run of lines about a later version's families within an #if."""
    for minor, run in groupby(lines, key=lambda line: minor_version(line[0])):
        texts = [text for _, text in run]
        if minor == OLDEST:
            yield from texts
        else:
            yield from (f"#if SHMEM_MINOR_VERSION >= {minor}", *texts, "#endif")
