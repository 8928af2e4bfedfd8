"""How a scheduled job ends: deadlocks, exits, and runs that the schedule cannot control."""

import json
import os
import platform
import re

import pytest

from harness import needs
from harness.build import ROOT

ENDINGS = ROOT / "ctest/simulate/programs/endings.c"
UNCONTROLLED = "ctest/simulate/programs/uncontrolled.c"
SHORT_TURNS = {"ORIEL_TURN_LIMIT": 100}


def place(mark):
    lines = enumerate(ENDINGS.read_text().splitlines(), 1)
    (number,) = (number for number, line in lines if line.endswith(f"// {mark}"))
    return rf"\S*endings.c:{number}"


def end(oriel, how, *options, **where):
    options = ["--schedule=1", *options]
    return oriel.run(oriel.compile(ENDINGS), how, pes=3, options=options, **where)


DEADLOCKS = {
    "word": [
        rf"PE 1 waits in shmem_long_wait_until at {place('word')} for `flag` to be == 7",
        rf"PE 2 waits in shmem_barrier_all at {place('barrier')} on SHMEM_TEAM_WORLD, for PE 1",
    ],
    "lock": [rf"{place('lock')} for the lock `lock`, which PE 0 holds since {place('holder')}"],
    "exit_first": ["PE 0 waits in exit, without having called shmem_finalize"],
}


@pytest.mark.once
@pytest.mark.parametrize("options", [[], ["--check"], ["--simulate-hosts=2"]], ids=" ".join)
@pytest.mark.parametrize("how", DEADLOCKS)
def test_an_endless_wait_is_reported(oriel, how, options):
    result = end(oriel, how, *options)
    assert result.status == 1 and "deadlock: every PE is waiting" in result.stderr, str(result)
    assert "not exact" not in result.stderr and result.stdout.count(" ran") == 3, str(result)
    for line in DEADLOCKS[how] if oriel.has_libdw else ():
        assert re.search(line, result.stderr), str(result)


@pytest.mark.once
@pytest.mark.parametrize("options", [[], ["--check"]], ids=" ".join)
def test_an_endless_loop_that_polls_is_reported(oriel, options):
    if (
        platform.machine() != "x86_64"
        or oriel.platform != "linux"
        or oriel.emulator
        or oriel.sanitize
    ):
        pytest.skip("loops are traced only on x86-64 Linux, without a sanitizer")
    result = end(oriel, "poll", *options)
    assert result.status == 1 and "not exact" not in result.stderr, str(result)
    polls = f"polls with shmem_long_atomic_fetch at {place('poll')} for a change of `flag` on PE 0"
    assert len(re.findall(polls, result.stderr)) == 2, str(result)


@pytest.mark.once
def test_a_loop_that_gives_up_is_no_deadlock(oriel):
    assert "oriel:" not in end(oriel, "give_up", env={"ORIEL_TURN_LIMIT": 60000}).ok().stderr
    warning = "not exact: the PEs have long only polled"
    assert warning in end(oriel, "give_up", env={"ORIEL_TURN_LIMIT": 100}).ok().stderr


@pytest.mark.once
def test_a_deadlock_is_a_finding_of_the_checker(oriel, tmp_path):
    result = end(oriel, "word", "--report", tmp_path / "report", "--error-exitcode=9")
    assert result.status == 9, str(result)
    (finding,) = json.loads((tmp_path / "report").read_text())["runs"][0]["results"]
    assert finding["ruleId"] == "deadlock"


@pytest.mark.sanitize
@pytest.mark.parametrize("how", ["no_finalize", "pointer"])
def test_a_wait_that_can_end_does(oriel, how):
    assert "oriel:" not in end(oriel, how).ok().stderr


def test_global_exit_ends_the_sleeping_pes(oriel, tmp_path):
    result = end(oriel, "global_exit", "--profile", tmp_path)
    assert result.status == 5 and result.stdout.count(" ran") == 3, str(result)
    assert "oriel: profile of" in result.stderr and "warning" not in result.stderr, str(result)


@pytest.mark.once
@pytest.mark.parametrize(
    ("how", "reason"),
    [
        ("spin", "a spin on plain loads"),
        ("mpi", "MPI call"),
        ("sleep", "waited outside OpenSHMEM"),
        ("input", "waited outside OpenSHMEM"),
        ("thread_calls", "a second thread makes OpenSHMEM calls"),
        ("messages", "the program uses active messages"),
    ],
)
def test_what_cannot_be_controlled_ends_well_and_is_said(oriel, tmp_path, how, reason):
    os.mkfifo(tmp_path / "pipe")
    program = oriel.compile(UNCONTROLLED, "-pthread")
    env = SHORT_TURNS if how in ("spin", "mpi", "sleep", "input") else {}
    result = oriel.run(program, how, tmp_path / "pipe", pes=3, options=["--schedule=3"], env=env)
    assert result.ok().stdout == "total 6\n"
    assert re.search(f"this run is not exact: .*{reason}", result.stderr), str(result)


@pytest.mark.once
def test_a_wait_that_a_thread_may_end_is_no_deadlock(oriel, tmp_path):
    """The thread stores only after the warning has come."""
    script = 'set -o pipefail; "$@" 2>&1 | { grep -m1 "not exact"; touch go; cat; }'
    program = oriel.compile(UNCONTROLLED, "-pthread")
    job = [oriel.oshrun, "-np", 2, "--schedule=1", program, "thread_stores", "go"]
    result = oriel.execute("bash", "-c", script, "bash", *job, cwd=tmp_path).ok()
    assert "another thread of this PE" in result.stdout and "total 4" in result.stdout


@pytest.mark.once
def test_tasks_end_well_and_are_said(oriel):
    if not list((oriel.build / "lib").glob("liboriel_tasks.*")):
        needs.unavailable("this build has no task library")
    program = oriel.compile("examples/tutorial/09_tasks.c")
    result = oriel.run(program, options=["--schedule=1"]).ok()
    assert "this run is not exact: the program uses tasks" in result.stderr, str(result)
    assert sorted(result.stdout.split()) == sorted(oriel.run(program).ok().stdout.split())
