"""Seeded property tests of the parts that need no MPI. Each program has the part compiled in."""

import pytest


@pytest.mark.once
@pytest.mark.sanitize
@pytest.mark.parametrize(
    "part",
    [
        "src/core/allocator.c",
        "src/base/pe_set.c",
        "contexts/window_allocator.c",
        "src/net/aggregate.c",
        "src/net/credit.c",
    ],
)
def test_part_matches_its_model(oriel, part):
    source = oriel.root / part
    includes = (f"-I{oriel.root}", f"-I{oriel.root / 'src'}")
    program = oriel.compile(f"ctest/unit/programs/{source.name}", source, *includes)
    oriel.execute(program).ok()
