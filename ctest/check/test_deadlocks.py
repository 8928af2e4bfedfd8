"""Polling loops as deadlocks, and deadlocks between hosts."""

import platform

import pytest
from corpus_cases import CORPUS, case, expect_silence

PROGRAMS = CORPUS.parent / "programs"
LOOPS = PROGRAMS / "polling_loops.c"
CHECK = ["--check"]


@pytest.fixture
def traces(oriel):
    if platform.machine() != "x86_64" or oriel.sanitize:
        pytest.skip("loops are traced on x86-64 only, and not under a sanitizer")


@pytest.mark.once
@pytest.mark.usefixtures("traces")
@pytest.mark.parametrize(
    ("way", "flags", "where"),
    [
        ("test", ["-O0"], {}),
        ("swap", [], {"path": "mpi"}),
        ("sleep", [], {}),
        ("lock", [], {}),
        ("load", CHECK, {}),
        ("load", [], {"simulate_hosts": 2}),
        ("fetch", CHECK, {"simulate_hosts": 2}),
    ],
)
def test_endless_poll_is_a_deadlock(oriel, way, flags, where):
    result = oriel.run(oriel.compile(LOOPS, *flags), way, options=CHECK, timeout=20, **where)
    line = LOOPS.read_text().split(f'is("{way}")')[0].count("\n") + 1
    assert result.status == 1 and "deadlock: every PE is waiting" in result.stderr, str(result)
    assert "PE 1 waits in a loop that polls with" in result.stderr, str(result)
    assert f"{LOOPS.name}:{line}" in result.stderr, str(result)


@pytest.mark.once
@pytest.mark.usefixtures("traces")
@pytest.mark.parametrize("way", ["clock", "count", "alarm"])
def test_poll_that_ends_by_itself_is_no_deadlock(oriel, way):
    expect_silence(oriel.run(oriel.compile(LOOPS), way, options=CHECK))


@pytest.mark.once
@pytest.mark.parametrize("name", ["deadlock_lock_cycle", "deadlock_exit_without_finalize"])
def test_deadlock_between_simulated_hosts(oriel, name):
    wrong = case(name)
    program = wrong.compile(oriel)
    wrong.expect_report(oriel.run(program, pes=wrong.pes, simulate_hosts=2, options=CHECK))


@pytest.mark.hosts
def test_deadlock_between_hosts(oriel):
    wrong = case("deadlock_two_teams")
    result = oriel.run(wrong.compile(oriel), hosts=(1, wrong.pes - 1), options=CHECK, timeout=30)
    wrong.expect_report(result)


@pytest.mark.once
def test_slow_thread_on_another_host_is_no_deadlock(oriel):
    program = oriel.compile(PROGRAMS / "slow_but_alive.c", "-pthread")
    result = oriel.run(program, pes=3, simulate_hosts=3, options=CHECK).ok()
    assert ": deadlock:" not in result.stderr, str(result)
