"""The MPI path keeps to its design, as MPI's profiling interface sees it."""

import json
from pathlib import Path

import pytest

PROGRAMS = Path(__file__).parent / "programs"
SINGLE, FUNNELED, SERIALIZED, MULTIPLE = range(4)


@pytest.fixture(scope="module")
def watched(oriel):
    def run(name, *arguments, path="mpi", **env):
        program = oriel.compile(PROGRAMS / f"{name}.c", PROGRAMS / "watcher.c")
        return oriel.run(program, *arguments, path=path, env=env).ok()

    return run


@pytest.fixture(scope="module")
def activity(watched):
    return lambda level, **settings: json.loads(watched("activity", level, **settings).stdout)


@pytest.mark.parametrize("pool", [0, pytest.param(3, marks=pytest.mark.sanitize)])
def test_windows_quiets_and_atomics(watched, pool):
    watched("windows", pool, ORIEL_CTX_WINDOWS=pool)


@pytest.mark.parametrize("granted", [0, 2])
def test_all_works_when_mpi_refuses_duplicates(watched, granted):
    watched("windows", granted, "refuse")


@pytest.mark.parametrize("level", [SINGLE, FUNNELED, SERIALIZED, MULTIPLE])
def test_thread_levels_map_one_to_one_without_the_progress_thread(activity, level):
    seen = activity(level, ORIEL_PROGRESS="off")
    assert (seen["asked_of_mpi"], seen["provided"], seen["polled"]) == (level, level, False)


def test_the_progress_thread_polls_while_the_pe_computes(activity):
    seen = activity(SINGLE)
    assert (seen["asked_of_mpi"], seen["polled"], seen["rma"]) == (MULTIPLE, True, True)
    assert 4 <= seen["windows"] - 2 <= 32  # the pool, beside the heap's and the globals' windows


def test_a_wholly_direct_job_leaves_mpi_idle(oriel, activity):
    if oriel.platform != "linux":
        pytest.skip("globals take the MPI path here")
    seen = activity(SINGLE, path="direct")
    assert (seen["windows"], seen["rma"], seen["messages"], seen["polled"]) == (1, 0, 0, 0)


@pytest.mark.parametrize(
    "job",
    [{"pes": 2}, {"pes": 3}, pytest.param({"hosts": (2, 1)}, marks=pytest.mark.hosts)],
    ids=["2", "3", "2+1"],
)
def test_this_mpi_bears_out_the_two_assumptions(oriel, job):
    oriel.run(oriel.compile(PROGRAMS / "assumptions.c"), path="mpi", **job).ok()
