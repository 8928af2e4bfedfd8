"""Seeded mixes of every operation, held against a model of the standard's ordering."""

import pytest

CLUSTERS = pytest.mark.parametrize("hosts", [(1, 1), (2, 1)], ids=["1+1", "2+1"])


@pytest.mark.sanitize
def test_on_one_host(oriel, program, path):
    oriel.run(program("random_traffic"), 1000, 60, pes=3, path=path, timeout=180).ok()


def test_on_a_lazy_mpi(oriel, program):
    traffic = program("random_traffic", "lazy_mpi")
    oriel.run(traffic, 2000, 18, pes=3, path="mpi", env={"LAZY": "windows"}, timeout=180).ok()


@pytest.mark.hosts
@CLUSTERS
def test_between_hosts(oriel, program, hosts):
    oriel.run(program("random_traffic"), 3000, 60, hosts=hosts, timeout=180).ok()


@pytest.mark.hosts
@pytest.mark.parametrize("hosts", [(2, 1), (1, 1, 1)], ids=["2+1", "1+1+1"])
@pytest.mark.parametrize("lazy", ["windows", "messages"])
def test_when_one_route_falls_behind(oriel, program, hosts, lazy):
    traffic = program("random_traffic", "lazy_mpi")
    # Over TCP, this traffic would otherwise use no window.
    env = {"LAZY": lazy, "ORIEL_AGGREGATE": "off" if lazy == "windows" else "auto"}
    oriel.run(traffic, 4000, 18, hosts=hosts, env=env, timeout=180).ok()


@pytest.mark.hosts
@pytest.mark.parametrize(("aggregate", "atomics"), [("off", "mpi"), ("off", "cpu"), ("on", "mpi")])
def test_with_other_routes(oriel, program, aggregate, atomics):
    env = {"ORIEL_AGGREGATE": aggregate, "ORIEL_ATOMICS": atomics, "LAZY": "windows"}
    traffic = program("random_traffic", "lazy_mpi")
    oriel.run(traffic, 5000, 12, hosts=(2, 1), env=env, timeout=180).ok()


@pytest.mark.hosts
@CLUSTERS
def test_under_link_delay(oriel, program, hosts):
    oriel.run(program("random_traffic"), 6000, 6, hosts=hosts, delay="1+1", timeout=180).ok()


# With small limits, two operations make a stream, so the routes change all the time.
@pytest.mark.hosts
@pytest.mark.parametrize(("atomics", "lazy"), [("cpu", "windows"), ("mpi", "messages")])
def test_when_streams_begin_and_end(oriel, program, atomics, lazy):
    env = {"ORIEL_AGGREGATE": "streams", "ORIEL_SMALL_LIMITS": "on", "ORIEL_ATOMICS": atomics}
    traffic = program("random_traffic", "lazy_mpi")
    oriel.run(traffic, 8000, 12, hosts=(2, 1), env={**env, "LAZY": lazy}, timeout=180).ok()


@pytest.mark.rdma
@pytest.mark.parametrize(("atomics", "limits"), [("auto", "off"), ("auto", "on"), ("mpi", "on")])
def test_on_rdma(oriel, program, atomics, limits):
    env = {"ORIEL_ATOMICS": atomics, "ORIEL_SMALL_LIMITS": limits, "SHMEM_SYMMETRIC_SIZE": "16M"}
    oriel.run(program("random_traffic"), 9000, 3, hosts=(2, 1), env=env, timeout=400).ok()
