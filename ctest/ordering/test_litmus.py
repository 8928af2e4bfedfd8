"""The standard's rules of ordering and completion, pair by pair."""

import pytest

from harness import needs

RULES = ("fence", "quiet", "barrier", "lock")
CLUSTERS = pytest.mark.parametrize("hosts", [(1, 1), (2, 1)], ids=["1+1", "2+1"])


@pytest.mark.sanitize
def test_every_pair_keeps_its_order(oriel, program, path):
    oriel.run(program("litmus"), *RULES, pes=3, path=path, timeout=180).ok()


def test_every_pair_keeps_its_order_on_a_lazy_mpi(oriel, program):
    oriel.run(
        program("litmus", "lazy_mpi"),
        *RULES,
        pes=3,
        path="mpi",
        env={"LAZY": "windows"},
        timeout=180,
    ).ok()


@pytest.mark.hosts
@CLUSTERS
@pytest.mark.parametrize("lazy", ["windows", "messages"])
def test_every_pair_keeps_its_order_between_hosts(oriel, program, hosts, lazy):
    litmus = program("litmus", "lazy_mpi")
    oriel.run(litmus, *RULES, hosts=hosts, env={"LAZY": lazy}, timeout=180).ok()


@pytest.mark.alone
def test_no_read_passes_a_write(oriel, program, path):
    if "inconclusive" in oriel.run(program("store_buffering"), path=path).ok().stdout:
        needs.unavailable("two PEs seldom run at the same moment here")


@pytest.mark.parametrize("thread", ["progress", "sibling", "mpi"])
def test_a_cleared_flag_stays_clear(oriel, program, path, thread):
    oriel.run(program("cleared_flag", "double_store"), thread, path=path).ok()


@pytest.mark.hosts
@CLUSTERS
@pytest.mark.parametrize("thread", ["progress", "mpi"])
def test_a_cleared_flag_stays_clear_in_a_cluster(oriel, program, path, hosts, thread):
    oriel.run(program("cleared_flag", "double_store"), thread, path=path, hosts=hosts).ok()


def test_a_flag_that_a_task_clears_stays_clear(oriel, program):
    oriel.run(program("cleared_flag", "double_store", "-DWITH_TASKS"), "progress", path="mpi").ok()
