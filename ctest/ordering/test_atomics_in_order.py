"""One context's atomics on a word never overtake each other, though their routes differ."""

import pytest

# These are the routes of an RDMA network. Only blocking-atomics sends fetches by the channel there.
MPI_ATOMICS = {"ORIEL_AGGREGATE": "off", "ORIEL_ATOMICS": "mpi"}
WINDOWS = {**MPI_ATOMICS, "ORIEL_WORKAROUNDS": "blocking-atomics=on"}
AGGREGATED = {"ORIEL_ATOMICS": "mpi"}


@pytest.mark.parametrize("lazy", ["windows", "messages"])
@pytest.mark.parametrize("routes", [WINDOWS, AGGREGATED], ids=["windows", "aggregated"])
def test_when_one_route_falls_behind(oriel, program, routes, lazy):
    env = {**routes, "LAZY": lazy}
    oriel.run(program("atomics_in_order", "lazy_mpi"), simulate_hosts=2, env=env, timeout=120).ok()


@pytest.mark.hosts
def test_between_hosts(oriel, program):
    oriel.run(program("atomics_in_order"), hosts=(1, 1), env=MPI_ATOMICS).ok()
