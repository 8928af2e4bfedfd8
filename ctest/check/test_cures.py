"""A program that follows the checker's advice is right, and not merely unreported."""

import pytest
from corpus_cases import CORPUS, case

pytestmark = pytest.mark.once

CURED = sorted(source.stem for source in CORPUS.glob("*.c") if case(source.stem).cures)


@pytest.mark.parametrize("name", CURED)
def test_following_the_advice_gives_a_right_program(oriel, name):
    """test_check_corpus.py sees to it that the wrong program gets this advice."""
    cured = case(name)
    program = cured.compile(oriel, "--check")
    result = oriel.run(program, "fixed", pes=cured.pes, options=["--strict", "--chaos=1"]).ok()
    assert result.stderr.count("oriel:") == result.stderr.count(": chaos seed "), str(result)
