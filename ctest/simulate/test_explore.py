"""oshrun --explore finds bugs that need a rare order, and says how to repeat them.

The corpus is model-written. Its programs have the form that ctest/check/corpus/corpus.h describes,
and a line "// options:" gives further options of oshrun.
"""

import re
import shlex

import pytest

from harness.build import ROOT

pytestmark = pytest.mark.once

CORPUS = sorted((ROOT / "ctest/simulate/corpus").glob("*.c"))


def comment(source, name, default=""):
    return (re.findall(rf"^// {name}: (.*)", source.read_text(), re.M) or [default])[0]


def repeat(oriel, result):
    (command,) = re.findall(r"To repeat that run:\n +oshrun (.*)", result.stderr)
    return shlex.split(command), oriel.execute(oriel.oshrun, *shlex.split(command))


@pytest.mark.parametrize("source", CORPUS, ids=lambda source: source.stem)
def test_bug_is_found_and_repeats_and_twin_is_clean(oriel, source):
    program = oriel.compile(source, "-pthread")
    pes, says = comment(source, "pes", 2), comment(source, "says")
    options = comment(source, "options").split()
    found = oriel.run(program, pes=pes, options=["--explore=200", *options], timeout=300)
    assert found.status != 0 and says in found.stderr, str(found)
    assert "not exact" not in found.stderr, str(found)

    words, again = repeat(oriel, found)
    if says == "changed the output":
        assert f"\n+{again.ok().stdout}" in found.stderr, str(again)
    else:
        assert again.status != 0 and says in again.stderr, str(again)
    oriel.execute(oriel.oshrun, *words, "fixed").ok()


def test_a_correct_program_passes_every_schedule(oriel):
    program = oriel.compile("ctest/simulate/corpus/sum_in_order_of_arrival.c", "-pthread")
    result = oriel.run(program, "fixed", pes=3, options=["--explore", 10]).ok()
    assert result.stdout == "sum 1\n"
    assert result.stderr == "oshrun: schedules 1 to 10 all gave the same output\n"


def test_lines_that_may_differ_can_be_ignored(oriel):
    program = oriel.compile("ctest/simulate/programs/contest.c")
    result = oriel.run(program, pes=3, options=["--explore=3", "--error-exitcode=7"])
    assert result.status == 7 and "schedule 2 changed the output" in result.stderr, str(result)
    oriel.run(program, pes=3, options=["--explore=3", "--ignore-output", "ticket"]).ok()


def test_runs_that_were_not_exact_are_counted(oriel):
    program = oriel.compile("ctest/simulate/programs/uncontrolled.c", "-pthread")
    result = oriel.run(program, "messages", options=["--explore=3"]).ok()
    assert result.stderr.count("this run is not exact") == 1, str(result)
    assert "3 of them were not exact" in result.stderr, str(result)
