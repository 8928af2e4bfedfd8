"""The choice of workarounds in a running job."""

import re

import pytest


@pytest.fixture
def program(oriel):
    return oriel.compile("ctest/mpi_path/programs/other_mpi.c")


def in_force(result):
    return set(re.findall(r"^workaround ([\w-]+) \(", result.ok().stdout, re.M))


def test_the_running_library_is_recognized(oriel, program):
    if oriel.mpi not in ("mpich", "openmpi"):
        pytest.skip("concerns MPICH and Open MPI")
    output = oriel.run(program, env={"SHMEM_INFO": "1"}).ok().stdout
    assert re.search(r"^workarounds: for (MPICH|Open MPI|Intel MPI) \d+\.\d+", output, re.M)


def test_the_version_string_decides_and_not_the_header(oriel, program):
    intel = "Intel(R) MPI Library 2021.16 for Linux* OS"
    env = {"SHMEM_INFO": "1", "ORIEL_WORKAROUNDS": "pmi-finalize, odd-last-size, Full-Flush=off"}
    result = oriel.run(program, intel, env=env)
    expected = {"pmi-finalize", "odd-last-size", "flush-each", "early-flush", "host-mate-store"}
    by_machine = {"forced-yield", "no-ofi-rma"}  # few cores, no RDMA device
    assert in_force(result) - by_machine == expected
    assert "for Intel MPI 2021.16" in result.stdout and "forced off: full-flush" in result.stdout


@pytest.mark.parametrize("hosts", [None, pytest.param((2, 1), marks=pytest.mark.hosts)])
@pytest.mark.parametrize("route", ["direct", "mpi"])
def test_a_job_bears_every_workaround(oriel, program, route, hosts):
    page = (oriel.root / "docs/mpi-workarounds.md").read_text()
    names = re.findall(r"^\| `([\w-]+)`", page, re.M)
    if oriel.mpi == "openmpi" and oriel.mpi_version >= (5,):
        names.remove("osc-component")  # its choice may give no window there
    env = {"SHMEM_INFO": "1", "ORIEL_WORKAROUNDS": ", ".join(names)}
    assert in_force(oriel.run(program, path=route, hosts=hosts, env=env)) == set(names)


@pytest.mark.once
def test_an_unknown_name_stops_the_job(oriel, program):
    result = oriel.run(program, env={"ORIEL_WORKAROUNDS": "ful-flush"})
    assert result.status != 0 and "did you mean full-flush?" in result.stderr


@pytest.mark.once
@pytest.mark.parametrize(
    ("other", "agree"), [("FULL_FLUSH = yes", True), ("full-flush=off", False)]
)
def test_pes_must_agree(oriel, program, other, agree):
    script = '[ "${PMI_RANK:-$PMIX_RANK}" = 0 ] || export ORIEL_WORKAROUNDS="$1"; exec "$0"'
    result = oriel.run("sh", "-c", script, program, other, env={"ORIEL_WORKAROUNDS": "full-flush"})
    assert (result.status == 0) == agree
    assert ("ORIEL_WORKAROUNDS differs between PEs" in result.stderr) != agree


def test_the_launcher_sees_an_orderly_end(oriel, program):
    """It would otherwise take the first exit for a failure, and kill the slower process."""
    script = '"$0" && { [ "${PMI_RANK:-$PMIX_RANK}" = 0 ] || sleep 0.5; } && echo ended'
    assert oriel.run("sh", "-c", script, program).ok().stdout == "ended\n" * 2
