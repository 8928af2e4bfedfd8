"""The conformance suite and the examples raise no report, and pass under chaos."""

import re

import pytest
from corpus_cases import expect_silence, without_pointer_gap

from harness import correct_programs
from harness.correct_programs import TOPICS

pytestmark = pytest.mark.once

EXAMPLES = {**correct_programs.EXAMPLES, "apps/isx": "--key-bits 12 --rounds 1"}
SMALL = {"OMP_NUM_THREADS": 2, "OMP_WAIT_POLICY": "passive", "ORIEL_WORKERS": 2}
BOTH = ["--check", "--chaos=1"]


def expect_no_report(result):
    """A warning counts too: it may say that a part of the checker is off."""
    said = re.findall(r"^oriel: .*", without_pointer_gap(result.ok().stderr), re.M)
    assert len(said) == 1 and "chaos seed" in said[0], str(result)


def needs_tasks(oriel):
    if not list((oriel.build / "lib").glob("liboriel_tasks.*")):
        pytest.skip("this build has no tasks")


def test_conformance_suite(oriel):
    sources = sorted((oriel.root / "ctest/api/programs/suite").glob("*.c"))
    suite = oriel.compile(*sorted(sources, key=lambda source: source.name != "main.c"))
    expect_no_report(oriel.run(suite, *TOPICS.split(), pes=3, options=BOTH))


def test_constants_that_hold_addresses_are_no_heap_blocks(oriel):
    program = oriel.compile("ctest/api/programs/globals.c", "-pthread", "-fPIE", "-pie")
    expect_no_report(oriel.run(program, pes=3, options=BOTH))


def test_second_initialization_inherits_no_cached_access(oriel):
    if oriel.sanitize:
        pytest.skip("oshcc --check cannot be combined with a sanitizer")
    program = oriel.compile("ctest/api/programs/life_cycle.c", "-pthread", "--check")
    expect_silence(oriel.run(program, "nest_and_repeat", pes=3))


@pytest.mark.parametrize("name", EXAMPLES)
def test_example(oriel, name):
    if name == "apps/isx":
        needs_tasks(oriel)
    flags = ["-fopenmp", "-lm", *([] if oriel.sanitize else ["--check"])]
    program = oriel.compile(f"examples/{name}.c", *flags)
    expect_no_report(oriel.run(program, *EXAMPLES[name].split(), options=BOTH, env=SMALL))


def test_bugs_among_tasks_are_found(oriel):
    needs_tasks(oriel)
    program = oriel.compile("ctest/check/programs/task_bugs.c")
    expect_no_report(oriel.run(program, "none", options=BOTH, env=SMALL))
    for bug in ("race", "deadlock"):
        result = oriel.run(program, bug, options=["--check"], env=SMALL, timeout=20)
        assert result.status != 0 and f": {bug}" in result.stderr, str(result)
        assert "task_bugs.c:" in result.stderr, str(result)
