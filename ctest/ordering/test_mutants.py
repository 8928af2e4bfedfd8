"""The ordering tests can fail: each catches a routine that does nothing."""

import re

import pytest

from harness import needs

LAZY = {"LAZY": "windows"}
# The mutant, the litmus test's rules, and the rule that must be reported.
DELIVERY = [
    ("NO_FENCE", "fence", "fence-delivery"),
    ("NO_QUIET", "quiet", "quiet"),
    ("NO_PE_QUIET", "quiet", "pe-quiet"),
    ("BARRIER_WITHOUT_QUIET", "barrier", "barrier"),
]
EXCLUSION = [("NO_LOCK", "lock", "lock"), ("NO_BARRIER", "barrier", "barrier")]
JOBS = [
    pytest.param({"pes": 3, "path": "mpi"}, id="mpi"),
    pytest.param({"hosts": (2, 1)}, id="2+1", marks=pytest.mark.hosts),
]


def expect_caught(result, report):
    assert result.status != 0 and re.search(report, result.stderr), str(result)


@pytest.mark.parametrize("job", JOBS)
@pytest.mark.parametrize(("mutant", "rules", "rule"), DELIVERY + EXCLUSION)
def test_the_litmus_test_catches(oriel, program, job, mutant, rules, rule):
    litmus = program("litmus", "lazy_mpi", "mutants", f"-D{mutant}")
    expect_caught(oriel.run(litmus, rules, env=LAZY, **job), f"rule {rule} is broken")


@pytest.mark.once
@pytest.mark.parametrize(("mutant", "rules", "rule"), EXCLUSION)
def test_the_litmus_test_catches_on_the_direct_path(oriel, program, mutant, rules, rule):
    litmus = program("litmus", "lazy_mpi", "mutants", f"-D{mutant}")
    expect_caught(oriel.run(litmus, rules, pes=3, env=LAZY), f"rule {rule} is broken")


@pytest.mark.once
@pytest.mark.parametrize("mutant", ["NO_FENCE", "NO_QUIET"])
def test_the_store_buffering_test_catches(oriel, program, mutant):
    result = oriel.run(program("store_buffering", "mutants", f"-D{mutant}"))
    if "inconclusive" in result.stdout:
        needs.unavailable("two PEs seldom run at the same moment here")
    expect_caught(result, "expected !read_passed_write")


@pytest.mark.parametrize("job", JOBS)
@pytest.mark.parametrize("mutant", ["NO_FENCE", "NO_QUIET"])
def test_the_random_traffic_catches(oriel, program, job, mutant):
    traffic = program("random_traffic", "lazy_mpi", "mutants", f"-D{mutant}")
    result = oriel.run(traffic, 2000, 18, env=LAZY, **job)
    expect_caught(result, r"the model is broken|writes\.h:\d+: PE \d: expected")
