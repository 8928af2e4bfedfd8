"""On RDMA, a stream shares packets, and a lone operation needs nothing of its target."""

import re

import pytest

pytestmark = pytest.mark.rdma

# The emulated hosts can be so slow that start-up takes their network for TCP.
STREAMS = {"ORIEL_AGGREGATE": "streams", "SHMEM_INFO": "1"}


def run(oriel, name):
    program = oriel.compile(f"ctest/rdma/programs/{name}.c", "-pthread")
    return oriel.run(program, hosts=(1, 1), env=STREAMS, timeout=60).ok().stdout


def test_streamed_puts_share_packets(oriel):
    puts, packets = re.search(r"(\d+) puts in (\d+) packets", run(oriel, "streamed_puts")).groups()
    assert 0 < 20 * int(packets) <= int(puts)


def test_lone_operations_complete_while_their_target_is_stopped(oriel):
    if oriel.mpi == "openmpi" and oriel.mpi_version[0] == 5:
        pytest.skip("on these hosts, Open MPI 5 needs the target for every put")
    assert "aggregation: streams" in run(oriel, "stopped_target")
