"""Each rule names the line of its slow habit, and says nothing about the mended twin."""

import re

import pytest
from profiles import PROGRAMS, line_of, profile_of

pytestmark = [pytest.mark.once, pytest.mark.usefixtures("with_lines")]

CPU = {"ORIEL_ATOMICS": "cpu"}
# Some MPIs make a window between simulated hosts as quick as a load.
TWO_HOSTS = {"simulate_hosts": 2, "env": {"ORIEL_AGGREGATE": "on"}}
LAUNCHES = {
    "blocking-gets": TWO_HOSTS,
    "quiet-per-put": TWO_HOSTS,
    "late-pe": {"pes": 3},
    "hot-lock": {},
    "hot-word": {**TWO_HOSTS, "env": CPU},
    "cpu-atomics": {**TWO_HOSTS, "pes": 3, "env": {"ORIEL_ATOMICS": "mpi"}},
    "blocking-atomics": {**TWO_HOSTS, "env": CPU},
}


@pytest.fixture(scope="module")
def habits(oriel):
    return oriel.compile(PROGRAMS / "habits.c")


@pytest.mark.parametrize("rule", LAUNCHES)
def test_a_slow_habit_gets_its_advice(oriel, habits, tmp_path, rule):
    profile = profile_of(oriel, tmp_path, habits, rule, **LAUNCHES[rule])
    (advice,) = profile.summary["advice"]
    site = profile.summary["sites"][advice["site"]]
    assert (advice["rule"], site["line"]["number"]) == (rule, line_of("habits.c", rule))
    assert 0 < advice["at_stake_ns"] <= site["time_ns"]
    assert rule != "late-pe" or advice["finding"].endswith("for PE 1")

    lines = profile.printed.splitlines()
    assert len(lines) <= 11
    assert re.match(rf"  Advice: (\S+/)?habits.c:{site['line']['number']} from ", lines[2])
    assert lines[3].strip() == advice["cure"]
    assert lines[-1] == f"  Open {tmp_path}/report.html"


@pytest.mark.parametrize("rule", LAUNCHES)
def test_its_mended_twin_gets_none(oriel, habits, tmp_path, rule):
    launch = {**LAUNCHES[rule], **({"env": CPU} if rule == "cpu-atomics" else {})}
    profile = profile_of(oriel, tmp_path, habits, rule, "mended", **launch)
    assert profile.summary["advice"] == []
    assert "Advice" not in profile.printed


@pytest.mark.parametrize("habit", ["polling", "atomic-polling", "one-delay"])
def test_what_only_looks_like_a_habit_gets_none(oriel, habits, tmp_path, habit):
    assert profile_of(oriel, tmp_path, habits, habit, **TWO_HOSTS).summary["advice"] == []


def test_blocking_swaps_get_advice_with_other_calls_between_them(oriel, habits, tmp_path):
    summary = profile_of(oriel, tmp_path, habits, "claims", **LAUNCHES["blocking-atomics"]).summary
    (advice,) = summary["advice"]
    line = summary["sites"][advice["site"]]["line"]["number"]
    assert (advice["rule"], line) == ("blocking-atomics", line_of("habits.c", "claims"))
