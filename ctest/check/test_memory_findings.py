"""Private buffers and unwritten memory, beyond what the corpus tests on one host."""

import pytest
from corpus_cases import CORPUS, case, expect_silence

pytestmark = pytest.mark.once


def test_blocks_are_followed_through_the_libraries(oriel):
    program = oriel.compile(CORPUS.parent / "programs" / "recycled_buffers.cpp")
    expect_silence(oriel.run(program, options=["--check"]))
    overrun = oriel.run(program, "one byte more", options=["--check"])
    assert overrun.status == 1 and "source overruns a block" in overrun.stderr, str(overrun)


def test_unwritten_word_on_another_host(oriel):
    wrong = case("memory_counter_never_set")
    program, options = wrong.compile(oriel), ["--check", "--chaos=1"]
    wrong.expect_report(oriel.run(program, simulate_hosts=2, options=options))
    twin = oriel.run(program, "fixed", simulate_hosts=2, options=options).ok()
    assert "never written" not in twin.stderr, str(twin)
