"""Where the checker stops looking, the summary says so and --strict fails."""

import shutil

import pytest
from corpus_cases import CORPUS, expect_silence

GAPS = CORPUS.parent / "programs" / "gaps.c"
STRICT = ["--strict", "--error-exitcode", 42]

pytestmark = pytest.mark.once


@pytest.fixture(autouse=True)
def can_instrument(oriel):
    if oriel.sanitize:
        pytest.skip("oshcc --check cannot be combined with a sanitizer")


def expect_gap(result, words):
    assert result.status == 42 and result.stderr.count(words) == 1, str(result)


def test_program_without_a_gap_passes(oriel):
    expect_silence(oriel.run(oriel.compile(GAPS, "--check"), "none", options=STRICT))


@pytest.mark.parametrize("where", [{}, {"simulate_hosts": 2}])
def test_global_exit_names_the_gap_of_another_pe(oriel, where):
    result = oriel.run(oriel.compile(GAPS, "--check"), "exit", options=STRICT, **where)
    expect_gap(result, "history overflowed")


def test_free_of_a_large_block(oriel):
    result = oriel.run(oriel.compile(GAPS, "--check"), "free", options=STRICT)
    expect_gap(result, "races with a free")


@pytest.mark.parametrize(
    ("what", "words"), [("buffers", "over 4,096 were in use"), ("blocks", "over a million")]
)
def test_too_many_private_buffers(oriel, what, words):
    expect_gap(oriel.run(oriel.compile(GAPS, "--check"), what, pes=1, options=STRICT), words)


def test_another_allocator(oriel):
    program = oriel.compile(GAPS, "--check", "-DOWN_FREE")
    expect_gap(oriel.run(program, "none", pes=1, options=STRICT), "another allocator")


def test_stripped_executable(oriel):
    result = oriel.run(oriel.compile(GAPS, "--check", "-s"), "none", options=STRICT)
    expect_gap(result, "bounds of globals")


def test_too_many_instrumented_libraries(oriel, tmp_path):
    library = oriel.compile(GAPS, "--check", "-shared", "-fPIC")
    copies = [shutil.copy(library, tmp_path / f"{number}.so") for number in range(256)]
    result = oriel.run(oriel.compile(GAPS, "--check"), "none", *copies, pes=1, options=STRICT)
    expect_gap(result, "over 256")
