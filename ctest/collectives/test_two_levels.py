"""Collectives of PEs that span hosts: shared memory within a host, messages between leaders."""

import pytest


@pytest.fixture
def program(oriel):
    flags = (f"-I{oriel.root}", "-Wno-deprecated-declarations")
    return oriel.compile("ctest/collectives/programs/two_levels.c", *flags)


@pytest.fixture
def senders(oriel):
    """A leader reads its host-mates' globals, which only the Linux platform shares."""
    return "leaders" if oriel.platform == "linux" else "all"


@pytest.mark.sanitize
@pytest.mark.parametrize(("pes", "hosts"), [(3, 2), (7, 3)])
def test_only_leaders_send_on_simulated_hosts(oriel, program, senders, pes, hosts):
    result = oriel.run(program, senders, pes=pes, simulate_hosts=hosts)
    assert f"leaders: {hosts}\n" in result.ok().stdout


@pytest.mark.hosts
@pytest.mark.parametrize(("hosts", "round_robin"), [((3, 1), False), ((3, 2), True)])
def test_only_leaders_send_between_hosts(oriel, program, senders, hosts, round_robin):
    result = oriel.run(program, senders, hosts=hosts, round_robin=round_robin)
    assert "leaders: 2\n" in result.ok().stdout


def test_every_member_sends_on_the_mpi_path(oriel, program):
    oriel.run(program, "all", pes=3, simulate_hosts=2, path="mpi").ok()


@pytest.mark.once
@pytest.mark.parametrize(("others", "mate"), [(1, 2), (1, 1000), (1000, 1)])
def test_a_host_mate_with_another_count_is_named(oriel, program, others, mate):
    result = oriel.run(program, "mismatch", others, mate, pes=3, simulate_hosts=2, timeout=20)
    assert result.status != 0
    assert f"expects {8 * others} bytes from PE 1, which gave {8 * mate}" in result.stderr


@pytest.mark.once
@pytest.mark.parametrize("pe", [2, 3], ids=["leader", "host-mate"])
def test_a_member_that_has_exited_is_named(oriel, program, pe):
    result = oriel.run(program, "exit", pe, pes=4, simulate_hosts=2, timeout=30)
    assert result.status != 0
    assert f"needs PE {pe}, which has already exited" in result.stderr
