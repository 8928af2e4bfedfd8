"""The edges of the direct path's short cuts."""

import pytest

pytestmark = [pytest.mark.once, pytest.mark.sanitize]
SOURCE = "ctest/direct/programs/short_cuts.c"
SMALL_HEAP = {"SHMEM_SYMMETRIC_SIZE": "1m"}


def test_short_cuts_move_the_right_data(oriel):
    oriel.run(oriel.compile(SOURCE), pes=3, env=SMALL_HEAP).ok()


def test_a_word_that_overhangs_the_heap_is_refused(oriel):
    result = oriel.run(oriel.compile(SOURCE), "overhang", env=SMALL_HEAP)
    assert result.status != 0
    assert "run past the end of the symmetric heap" in result.stderr
