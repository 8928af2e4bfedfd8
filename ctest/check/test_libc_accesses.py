"""What the C library reads and writes for the program counts as the program's own access."""

import pytest
from corpus_cases import CORPUS, expect_silence

pytestmark = pytest.mark.once

ROUTINES = (
    "printf puts fprintf vfprintf snprintf fwrite write sscanf strcat strncmp strcasecmp strnlen "
    "memchr strstr strcspn strtol fgets fread fscanf sprintf"
)


@pytest.fixture
def instrument(oriel):
    if oriel.sanitize:
        pytest.skip("oshcc --check cannot be combined with a sanitizer")
    return lambda source: oriel.compile(source, "--check")


@pytest.mark.parametrize("routine", ROUTINES.split())
def test_routine_races_with_a_put(oriel, instrument, routine):
    source = CORPUS.parent / "programs" / "libc_accesses.c"
    lines = enumerate(source.read_text().splitlines(), 1)
    line = next(n for n, text in lines if "runs" in text and f'"{routine}"' in text)
    result = oriel.run(instrument(source), routine)
    assert result.status != 0 and "race on PE 1's copy of `shared." in result.stderr, str(result)
    assert f" in {routine} at " in result.stderr, str(result)
    assert routine == "vfprintf" or f"{source.name}:{line}" in result.stderr, str(result)


def test_routines_touch_no_more_than_they_must(oriel, instrument):
    expect_silence(oriel.run(instrument(CORPUS.parent / "programs" / "libc_accesses.c")))


def test_lesson_3_needs_its_fence(oriel, instrument, tmp_path):
    lesson = oriel.root / "examples/tutorial/03_ordering.c"
    expect_silence(oriel.run(instrument(lesson)))
    unfenced = tmp_path / "unfenced.c"
    unfenced.write_text(lesson.read_text().replace("shmem_fence();", ""))
    result = oriel.run(instrument(unfenced))
    assert result.status != 0 and "race on PE 1's copy of `letter[" in result.stderr, str(result)
