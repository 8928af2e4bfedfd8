"""Polling loops as deadlocks, and deadlocks between hosts."""

import json
import platform
import re

import pytest
from corpus_cases import CORPUS, case, expect_silence, marked_lines

PROGRAMS = CORPUS.parent / "programs"
LOOPS = PROGRAMS / "polling_loops.c"
MIXED_LOOPS = PROGRAMS / "polling_with_tasks.c"
THREADS = PROGRAMS / "polling_threads.cpp"
GAP = "went unchecked:\n    deadlocks in loops that poll: "
CHECK = ["--check"]
WORKERS = {"ORIEL_WORKERS": 2}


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
        ("exited", [], {}),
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


def polling_threads(oriel, way, *flags):
    program = oriel.compile(THREADS, "-pthread", "-fopenmp", *flags)
    return oriel.run(program, way, options=CHECK, env={"OMP_WAIT_POLICY": "passive"}, timeout=30)


@pytest.mark.once
@pytest.mark.usefixtures("traces")
@pytest.mark.parametrize(
    ("way", "flags"), [("one", CHECK), ("two", []), ("polite", []), ("openmp", CHECK)]
)
def test_endless_poll_in_another_thread_is_a_deadlock(oriel, way, flags):
    result = polling_threads(oriel, way, *flags)
    (line,) = marked_lines(THREADS, way)
    polls = re.findall(rf"PE 0 waits in a loop that polls .*{THREADS.name}:{line} ", result.stderr)
    assert result.status == 1 and len(polls) == (2 if way == "two" else 1), str(result)


@pytest.mark.once
def test_threads_whose_flags_come_late_are_no_deadlock(oriel):
    assert ": deadlock:" not in polling_threads(oriel, "late").ok().stderr


def mixed_loops(oriel):
    if not list((oriel.build / "lib").glob("liboriel_tasks.*")):
        pytest.skip("this build has no tasks")
    return oriel.compile(MIXED_LOOPS)


@pytest.mark.once
@pytest.mark.usefixtures("traces")
@pytest.mark.parametrize(
    ("way", "where"),
    [("finished", {}), ("finished", {"path": "mpi"}), ("answered", {"simulate_hosts": 2})],
)
def test_endless_poll_after_tasks_and_messages_is_a_deadlock(oriel, way, where):
    result = oriel.run(mixed_loops(oriel), way, options=CHECK, env=WORKERS, timeout=20, **where)
    assert result.status == 1 and "PE 1 waits in a loop that polls" in result.stderr, str(result)
    (line,) = marked_lines(MIXED_LOOPS, way)
    assert f"{MIXED_LOOPS.name}:{line}" in result.stderr, str(result)


@pytest.mark.once
@pytest.mark.usefixtures("traces")
@pytest.mark.parametrize("way", ["slow_task", "slow_handler"])
def test_poll_that_a_task_or_a_handler_ends_is_no_deadlock(oriel, way):
    result = oriel.run(mixed_loops(oriel), way, options=CHECK, env={"ORIEL_WORKERS": 1}).ok()
    assert (GAP + "the PE has unfinished tasks" in result.stderr) == (way == "slow_task")


@pytest.mark.once
@pytest.mark.usefixtures("traces")
@pytest.mark.parametrize(
    ("way", "cause"),
    [
        ("handler", "signal handler"),
        ("blocked", "SIGTRAP"),
        ("yielding", "unfinished tasks"),
        ("counting", "might end by itself"),
    ],
)
def test_timeout_says_why_a_loop_was_not_checked(oriel, way, cause):
    program = mixed_loops(oriel) if way == "yielding" else oriel.compile(LOOPS)
    result = oriel.run(program, way, options=[*CHECK, "--timeout", 5], env=WORKERS)
    assert result.status == 124 and re.search(f"{GAP}.*{cause}", result.stderr), str(result)


@pytest.mark.once
def test_strict_names_a_long_unchecked_poll_but_passes_since_it_ended(oriel, tmp_path):
    if oriel.sanitize:
        pytest.skip("oshcc --check cannot be combined with a sanitizer")
    program, report = oriel.compile(LOOPS, *CHECK), tmp_path / "report.sarif"
    expect_silence(oriel.run(program, "brief", options=["--strict"]))
    result = oriel.run(program, "long", options=["--strict", "--report", report]).ok()
    assert re.search(rf"warning: this {GAP}.*PE 1 at .*{LOOPS.name}:", result.stderr), str(result)
    (entry,) = json.loads(report.read_text())["runs"][0]["results"]
    assert entry["level"] == "warning"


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


@pytest.mark.once
@pytest.mark.usefixtures("traces")
def test_the_advice_for_a_loop_of_plain_loads_cures_it(oriel):
    source = "ctest/check/programs/hoisted_flag.c"
    wrong = oriel.run(oriel.compile(source), options=CHECK)
    assert wrong.status == 1 and "use shmem_wait_until" in wrong.stderr, str(wrong)
    expect_silence(oriel.run(oriel.compile(source, *CHECK), "fixed", options=["--strict"]))
