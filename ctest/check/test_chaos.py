"""Chaos turns missing order into wrong answers, repeatably, and leaves correct programs alone."""

import re

import pytest
from corpus_cases import CORPUS, Case

PROGRAMS = CORPUS.parent / "programs"
SHOWN = [case for case in map(Case, sorted(CORPUS.glob("*.c"))) if case.shows_under_chaos]
UNCHECKED = {"ORIEL_CHECK": "off"}


@pytest.mark.once
@pytest.mark.parametrize("wrong", SHOWN, ids=lambda wrong: wrong.source.stem)
def test_bug_gives_a_wrong_answer(oriel, wrong):
    program = wrong.compile(oriel)
    results = (
        oriel.run(program, pes=wrong.pes, options=[f"--chaos={seed}"], env=UNCHECKED)
        for seed in range(1, 6)
    )
    assert any(result.status != 0 and ": expected " in result.stderr for result in results)


@pytest.mark.sanitize
def test_correct_patterns_pass(oriel, path):
    program = oriel.compile(PROGRAMS / "correct_patterns.c", "-fopenmp")
    oriel.run(program, 20, pes=2, path=path, options=["--chaos=1"]).ok()


@pytest.mark.once
def test_random_script_passes_with_the_checker_too(oriel):
    program = oriel.compile(PROGRAMS / "random_handoffs.c")
    oriel.run(program, 4, -1, pes=3, options=["--chaos=1", "--check"]).ok()


@pytest.mark.once
def test_printed_seed_repeats_the_choices(oriel):
    program = oriel.compile(PROGRAMS / "last_writers.c")
    first = oriel.run(program, options=["--chaos"]).ok()
    (seed,) = re.findall(r"chaos seed (\d+)", first.stderr)
    assert oriel.run(program, options=[f"--chaos={seed}"]).ok().stdout == first.stdout
    outcomes = {oriel.run(program, options=[f"--chaos={n}"]).ok().stdout for n in (1, 2)}
    assert len(outcomes) == 2
