"""Threads that communicate at once, and do not get in each other's way."""

import pytest

LEVELS = ["single", "funneled", "serialized", "multiple"]


def program(oriel, name):
    return oriel.compile(f"ctest/threads/programs/{name}.c", "-pthread")


@pytest.mark.tsan
@pytest.mark.parametrize("level", LEVELS)
def test_thread_level(oriel, path, level):
    oriel.run(program(oriel, "levels"), LEVELS.index(level), path=path).ok()


@pytest.mark.parametrize("level", ["single", "serialized"])
def test_thread_level_with_no_progress_thread(oriel, level):
    settings = {"ORIEL_PROGRESS": "off"}
    oriel.run(program(oriel, "levels"), LEVELS.index(level), path="mpi", env=settings).ok()


def stress(oriel, wholly_direct, **job):
    """Its mix of routines repeats after 4 rounds, and that of sizes after 28. Open MPI's spin locks
    make a round take a second where threads outnumber cores."""
    rounds = 1000 if wholly_direct else 8 if oriel.mpi == "openmpi" else 28
    oriel.run(program(oriel, "stress"), rounds, timeout=400, **job).ok()


@pytest.mark.tsan
@pytest.mark.sanitize
def test_remote_access_from_many_threads(oriel, path):
    wholly_direct = path == "direct" and not oriel.host_shape and oriel.platform == "linux"
    stress(oriel, wholly_direct, path=path)


@pytest.mark.hosts
def test_remote_access_from_many_threads_across_hosts(oriel):
    stress(oriel, False, hosts=(1, 1))


def test_communication_takes_no_lock(oriel, path):
    oriel.run(program(oriel, "no_locks"), path=path).ok()


@pytest.mark.tsan
def test_blocked_thread_stalls_no_sibling(oriel, path):
    oriel.run(program(oriel, "blocked"), path=path).ok()


@pytest.mark.tsan
def test_collectives_on_different_teams_run_at_once(oriel, path):
    oriel.run(program(oriel, "team_collectives"), pes=3, path=path).ok()


@pytest.mark.hosts
def test_unfinished_operations_hold_up_neither_their_caller_nor_other_contexts(oriel):
    oriel.run(program(oriel, "stopped_target"), hosts=(1, 1, 1), timeout=20).ok()


def test_contexts_leak_nothing(oriel, path):
    oriel.run(program(oriel, "many_contexts"), path=path).ok()
