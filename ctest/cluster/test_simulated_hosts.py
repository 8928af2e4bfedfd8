"""oshrun --simulate-hosts: the routes of a cluster on one machine."""

import host_mates
import pytest

PROGRAMS = "ctest/cluster/programs"


@pytest.mark.parametrize(
    ("hosts", "teams"),
    [
        (1, ["0 1"] * 2),
        (2, ["0", "1"]),
        pytest.param(3, ["0 1", "0 1", "2 3", "2 3", "4"], marks=pytest.mark.sanitize),
    ],
)
def test_consecutive_pes_share_a_host(oriel, hosts, teams):
    result = oriel.run(host_mates.program(oriel), pes=len(teams), simulate_hosts=hosts)
    assert host_mates.shared_teams(result) == teams


def test_the_mpi_path_shares_nothing_on_simulated_hosts(oriel):
    result = oriel.run(host_mates.program(oriel), pes=3, simulate_hosts=2, path="mpi")
    assert host_mates.shared_teams(result) == ["0", "1", "2"]


@pytest.mark.parametrize(
    ("name", "pes"), [("storm", 4), ("ordering", 3), ("progress", 2), ("incast", 8)]
)
def test_cluster_program(oriel, name, pes):
    oriel.run(oriel.compile(f"{PROGRAMS}/{name}.c"), pes=pes, simulate_hosts=2).ok()


def test_info_shows_the_simulation(oriel):
    output = oriel.execute(oriel.oshrun, "--info", "--simulate-hosts=2").ok().stdout
    assert "PEs: 4, of which 2 on this host" in output
    assert "simulated hosts: 2," in output and "progress thread: on" in output


@pytest.mark.once
@pytest.mark.parametrize("value", ["0", "-1", "two", "1.5", "", "99999999999", "3"])
def test_oshrun_refuses_a_bad_number_of_hosts(oriel, value):
    result = oriel.execute(oriel.oshrun, "-np", 2, "--simulate-hosts", value, "true")
    assert result.status == 2 and "--simulate-hosts is " in result.stderr, result


@pytest.mark.once
@pytest.mark.parametrize(
    ("first", "second", "words"),
    [(3, 3, "is 3, but the job has 2 PEs"), (0, 0, "takes a whole number"), (1, 2, "differs")],
)
def test_the_library_refuses_a_bad_number_of_hosts(oriel, first, second, words):
    program = host_mates.program(oriel)
    parts = [("-n", 1, "env", f"ORIEL_SIMULATE_HOSTS={n}", program) for n in (first, second)]
    result = oriel.execute(oriel.mpiexec, *parts[0], ":", *parts[1], timeout=20)
    assert result.status == 1 and "ORIEL_SIMULATE_HOSTS" in result.stderr, result
    assert words in result.stderr, result
