"""The heap on a network whose adapter pins it. Each RDMA host has 4 GiB."""

import re

import pytest

from harness import heap

pytestmark = pytest.mark.rdma

# Root is exempt from ulimit -l until it gives up this capability.
ULIMIT_L = 'ulimit -l $(($0 << 10)) && exec setpriv --bounding-set=-ipc_lock "$@"'
IN_CGROUP = """top=/sys/fs/cgroup
mountpoint -q $top || mount -t cgroup2 cgroup2 $top
echo +memory >$top/cgroup.subtree_control && mkdir -p $top/job/step &&
echo $0M >$top/job/memory.max && echo $$ >$top/job/step/cgroup.procs && exec "$@"
"""


@pytest.fixture
def run(oriel):
    program = oriel.compile("ctest/errors/programs/overdraw.c")

    def job(script='exec "$@"', mib=0, hosts=(1, 1), size=None, path="direct"):
        # A slow start-up may take the emulated network for TCP, which would get no pool.
        env = {"SHMEM_INFO": 1, "SHMEM_SYMMETRIC_SIZE": size, "ORIEL_AGGREGATE": "streams"}
        return oriel.run("bash", "-c", script, mib, program, hosts=hosts, env=env, path=path)

    return job


@pytest.fixture
def pinning(oriel):
    if oriel.mpi == "openmpi" and oriel.mpi_version >= (5,):
        pytest.skip("Open MPI 5 does not use this adapter for its windows")


def pinned_mib(result):
    return int(heap.info(result, "pinned")) >> 10


@pytest.mark.parametrize(
    ("hosts", "path"),
    [((1, 1), "direct"), ((2, 1), "direct"), ((2,), "direct"), ((2,), "mpi")],
    ids=str,
)
def test_the_default_heap_is_modest_exactly_where_it_is_pinned(run, hosts, path):
    result = run(hosts=hosts, path=path)
    size = heap.size_mib(result)
    if heap.info(result, "untouched heap pages") == "pinned":
        assert 200 < hosts[0] * size < 256 and size < pinned_mib(result) < size + 160, result
        assert re.search("MPI pins the whole heap.*; set SHMEM_SYMMETRIC_SIZE", result.stderr)
    else:
        assert size == 512 and pinned_mib(result) < 160, result


@pytest.mark.usefixtures("pinning")
def test_the_default_heap_fits_ulimit_l(run):
    result = run(ULIMIT_L, 400)
    assert 32 < heap.size_mib(result) < pinned_mib(result) < 200, result
    assert int(heap.info(result, "pooled windows")) > 0, result


@pytest.mark.usefixtures("pinning")
def test_the_default_heap_fits_a_cgroup(run):
    result = run(IN_CGROUP, 400)
    assert 32 < heap.size_mib(result) < pinned_mib(result) < 200, result


@pytest.mark.usefixtures("pinning")
@pytest.mark.parametrize(
    ("script", "limit"), [(ULIMIT_L, "ulimit -l"), (IN_CGROUP, "cgroup")], ids=["ulimit", "cgroup"]
)
def test_a_size_that_cannot_be_pinned_is_refused_with_one_that_can(run, script, limit):
    offered = heap.offered_mib(run(script, 300, size="400M"), limit)
    assert pinned_mib(run(script, 300, size=f"{offered - 4}M")) > offered > 64


@pytest.mark.parametrize("threat", ["move", "fork", "full"])
def test_registered_pages_are_never_replaced(oriel, request, threat):
    if threat == "full":
        request.getfixturevalue("pinning")
    program = oriel.compile("ctest/rdma/programs/registered_memory.c")
    oriel.run(program, threat, hosts=(2, 1), env={"SHMEM_SYMMETRIC_SIZE": "32M"}).ok()
