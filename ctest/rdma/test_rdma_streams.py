"""On RDMA, a lone operation needs nothing of its target, even after a stream."""

import pytest

pytestmark = pytest.mark.rdma


def test_lone_operations_complete_while_their_target_is_stopped(oriel):
    if oriel.mpi == "openmpi" and oriel.mpi_version[0] == 5:
        pytest.skip("on these hosts, Open MPI 5 needs the target for every put")
    program = oriel.compile("ctest/rdma/programs/stopped_target.c", "-pthread")
    result = oriel.run(program, hosts=(1, 1), env={"SHMEM_INFO": "1"}, timeout=20)
    assert "aggregation: streams" in result.ok().stdout
