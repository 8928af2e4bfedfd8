"""Private buffers and unwritten memory, beyond what the corpus tests on one host."""

import re

import pytest
from corpus_cases import CORPUS, case, expect_silence, marked_lines

pytestmark = pytest.mark.once

PROGRAMS = CORPUS.parent / "programs"


def instrumented(oriel, source, *flags):
    if oriel.sanitize:
        pytest.skip("oshcc --check cannot be combined with a sanitizer")
    return oriel.compile(source, "--check", *flags)


def reported_lines(result, source, words):
    """Where the reports point, each of which must have these words."""
    assert result.status == 1, str(result)
    reports = re.findall(rf"^oriel: (.*)\n    at .*{source.name}:(\d+)$", result.stderr, re.M)
    assert all(re.search(words, text) for text, _ in reports), str(result)
    return {int(line) for _, line in reports}


def test_blocks_are_followed_through_the_libraries(oriel):
    program = oriel.compile(PROGRAMS / "recycled_buffers.cpp")
    expect_silence(oriel.run(program, options=["--check"]))
    overrun = oriel.run(program, "one byte more", options=["--check"])
    assert overrun.status == 1 and "source overruns a block" in overrun.stderr, str(overrun)


def test_unwritten_word_on_another_host(oriel):
    wrong = case("memory_counter_never_set")
    program, options = wrong.compile(oriel), ["--check", "--chaos=1"]
    wrong.expect_report(oriel.run(program, simulate_hosts=2, options=options))
    twin = oriel.run(program, "fixed", simulate_hosts=2, options=options).ok()
    assert "never written" not in twin.stderr, str(twin)


@pytest.mark.parametrize(("rounds", "hosts"), [(100_000, 1), (1000, 2)])
def test_unwritten_word_after_many_calls_from_its_line(oriel, rounds, hosts):
    source = PROGRAMS / "late_unwritten.c"
    result = oriel.run(oriel.compile(source), rounds, simulate_hosts=hosts, options=["--check"])
    assert reported_lines(result, source, "never written") == set(marked_lines(source, "wrong"))


@pytest.mark.parametrize("mpi_first", [[], ["-DMPI_FIRST"]], ids=["shmem_first", "mpi_first"])
def test_blocks_from_before_init(oriel, mpi_first):
    source = PROGRAMS / "early_blocks.c"
    program = oriel.compile(source, *mpi_first)
    wrong = oriel.run(program, options=["--keep-going"])
    found = reported_lines(wrong, source, "overruns a block from malloc|freed before the quiet")
    assert found == set(marked_lines(source, "wrong")), str(wrong)
    expect_silence(oriel.run(program, "fixed", options=["--check"]))


def test_instrumented_program_knows_early_blocks_without_the_option(oriel):
    result = oriel.run(instrumented(oriel, PROGRAMS / "early_blocks.c"))
    assert result.status == 1 and "overruns a block from malloc" in result.stderr, str(result)


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_loads_of_unwritten_memory(oriel, level):
    source = PROGRAMS / "unwritten_loads.c"
    program = instrumented(oriel, source, level)
    wrong = oriel.run(program, options=["--keep-going"])
    expected = marked_lines(source, "wrong")
    if oriel.has_capstone:
        expected += marked_lines(source, "used")
    assert reported_lines(wrong, source, "never written") == set(expected), str(wrong)
    expect_silence(oriel.run(program, "fixed"))
    expect_silence(oriel.run(program, "fixed", simulate_hosts=2))


@pytest.mark.parametrize("mib", [4, 64])
def test_loop_over_a_large_unwritten_block_is_one_finding(oriel, mib):
    source = PROGRAMS / "large_unwritten.c"
    result = oriel.run(instrumented(oriel, source), mib, pes=1, options=["--keep-going"])
    assert reported_lines(result, source, "never written") == set(marked_lines(source, "wrong"))


def test_block_too_large_to_fill_is_named(oriel):
    program = instrumented(oriel, PROGRAMS / "large_unwritten.c")
    result = oriel.run(program, 68, pes=1, options=["--strict"])
    assert result.status == 1 and "beyond a block's first 64 MiB" in result.stderr, str(result)


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_local_buffers(oriel, level):
    source = PROGRAMS / "local_buffers.c"
    program = instrumented(oriel, source, level, "-fopenmp")
    wrong = oriel.run(program, pes=1, options=["--keep-going"])
    found = reported_lines(wrong, source, "overruns a local variable, `buffer`|is out of scope")
    expected = set(marked_lines(source, "wrong"))
    if "clang" not in oriel.cc:
        expected.update(marked_lines(source, "gcc"))
    assert expected <= found <= expected | set(marked_lines(source, "gcc")), str(wrong)
    twin = oriel.run(program, "fixed", pes=1).ok()
    assert "oriel:" not in twin.stderr or "threading constructs" in twin.stderr, str(twin)


def test_local_buffers_with_debug_information_alone(oriel):
    source = PROGRAMS / "local_buffers.c"
    if oriel.sanitize:
        pytest.skip("a sanitizer moves local variables")
    program = oriel.compile(source, "-O2", "-fopenmp", "-fno-optimize-sibling-calls")
    wrong = oriel.run(program, pes=1, options=["--keep-going"])
    found = reported_lines(wrong, source, "overruns a local variable|is out of scope")
    assert found >= set(marked_lines(source, "wrong")), str(wrong)
    expect_silence(oriel.run(program, "fixed", pes=1, options=["--check"]))
