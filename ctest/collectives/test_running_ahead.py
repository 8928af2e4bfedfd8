"""A sender in broadcasts and scans gets only so far ahead, and seldom waits for its receiver."""

import re

import pytest

CALLS = 1500
MOST_AHEAD = {"broadcast": 256, "wide": 128, "two-teams": 256, "inscan": 256, "exscan": 256}


@pytest.mark.parametrize(
    "job",
    [
        pytest.param({"pes": 2, "path": "mpi"}, id="mpi"),
        pytest.param({"pes": 3, "simulate_hosts": 2}, id="leaders", marks=pytest.mark.sanitize),
        pytest.param({"hosts": (1, 1)}, id="1+1", marks=pytest.mark.hosts),
    ],
)
def test_a_late_member_finds_a_bounded_backlog(oriel, job):
    program = oriel.compile("ctest/collectives/programs/running_ahead.c")
    output = oriel.run(program, timeout=120, **job).ok().stdout
    ahead = dict(re.findall(r"ahead (\S+) (\d+)", output))
    waits = dict(re.findall(r"waits (\S+) (\d+)", output))
    for series, most in MOST_AHEAD.items():
        assert int(ahead[series]) <= most, series
        assert int(waits[series]) < CALLS / 25, series
