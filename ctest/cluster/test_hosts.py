"""Jobs that span hosts."""

import re
from pathlib import Path

import host_mates
import pytest

from harness import hosts as test_hosts

pytestmark = pytest.mark.hosts


@pytest.fixture
def program(oriel):
    return lambda name, *flags: oriel.compile(f"ctest/cluster/programs/{name}.c", *flags)


@pytest.fixture
def open_mpi_4(oriel):
    if oriel.mpi != "openmpi" or oriel.mpi_version >= (5,):
        pytest.skip("concerns Open MPI 4 alone")


@pytest.mark.parametrize("hosts", [(2, 2), (3, 1)])
def test_no_atomic_is_lost_in_a_storm(oriel, program, hosts):
    oriel.run(program("storm"), hosts=hosts, timeout=120).ok()


@pytest.mark.parametrize(("hosts", "delay"), [((2, 2), None), ((2, 1), "1+1")])
def test_fences_signals_and_locks_keep_order(oriel, program, hosts, delay):
    oriel.run(program("ordering"), hosts=hosts, delay=delay, timeout=120).ok()


def test_work_finishes_while_its_target_computes(oriel, program):
    oriel.run(program("progress"), hosts=(1, 1)).ok()


@pytest.mark.parametrize("arguments", [(), ("funneled",)], ids=["MPI_Init", "MPI_Init_thread"])
def test_it_does_so_in_a_library_of_an_mpi_program(oriel, program, tmp_path, arguments):
    if oriel.platform != "linux" or oriel.sanitize:
        pytest.skip("needs a plain Linux build")
    library = program("progress", "-shared", "-fPIC", "-DIN_LIBRARY", "-Dmain=library_main")
    source, application = oriel.root / "ctest/cluster/programs/mpi_application.c", tmp_path / "app"
    rpath = f"-Wl,-rpath,{Path(oriel.mpicc).parents[1] / 'lib'}"  # conda's MPICH sets none
    oriel.execute(oriel.mpicc, source, library, rpath, "-o", application).ok()
    oriel.run(application, *arguments, hosts=(1, 1), timeout=20).ok()


def test_small_strided_and_batched_puts_take_few_calls(oriel, program):
    env = {"ORIEL_AGGREGATE": "off", "ORIEL_ATOMICS": "mpi"}
    oriel.run(program("traffic"), hosts=(1, 1), env=env).ok()


@pytest.mark.parametrize(
    ("hosts", "round_robin", "teams"),
    [
        ((3, 1), False, ["0 1 2"] * 3 + ["3"]),
        ((1, 1), False, ["0", "1"]),
        ((2, 2), True, ["0 2", "1 3"] * 2),
    ],
)
def test_host_mates_share_memory(oriel, hosts, round_robin, teams):
    result = oriel.run(host_mates.program(oriel), hosts=hosts, round_robin=round_robin)
    assert host_mates.shared_teams(result) == teams


def test_real_hosts_cannot_be_split(oriel, program):
    result = oriel.run(program("sharing"), hosts=(2, 1), simulate_hosts=2)
    assert result.status == 1 and "this job spans real hosts" in result.stderr, result


def test_plain_mpiexec_needs_no_setting(oriel, program):
    hosts = ["-H", "node1,node2"] if oriel.mpi == "openmpi" else ["-hosts", "node1,node2"]
    command = [*test_hosts.command(2, None), oriel.mpiexec, *hosts, "-n", 2, program("sharing")]
    assert oriel.execute(*command).ok().stdout.count("shared=1") == 2


@pytest.mark.parametrize(("start", "end"), [("mpi", "mpi"), ("shmem", "shmem")])
def test_mpi_in_the_same_program(oriel, program, start, end):
    oriel.run(program("hybrid"), start, end, hosts=(2, 1)).ok()


@pytest.mark.parametrize("status", [0, 7])
def test_global_exit_ends_every_host(oriel, program, status):
    result = oriel.run(program("endings"), "exit", status, hosts=(2, 2))
    assert result.status == status
    assert re.findall(r"^line (\d+)$", result.stdout, re.MULTILINE) == list(map(str, range(5000)))
    assert "survived" not in result.stdout


@pytest.mark.parametrize(("how", "hosts"), [("polls", (1, 1)), ("sleeps", (4, 4))])
def test_the_job_ends_though_a_pe_falls_behind(oriel, program, how, hosts):
    result = oriel.run(program("straggler"), how, hosts=hosts)
    assert result.ok().stdout.replace("\n", "") == "finalized" * sum(hosts)


@pytest.mark.parametrize("how", ["kill", "vanish"])
def test_a_lost_pe_ends_the_job(oriel, program, how):
    result = oriel.run(program("endings"), how, hosts=(2, 1))
    assert result.status != 0
    assert "survived" not in result.stdout


def test_an_mpi_without_thread_multiple_still_serves(oriel, program):
    lesser = oriel.root / "ctest/cluster/programs/lesser_mpi.c"
    env = {"SHMEM_INFO": "1"}
    if oriel.mpi == "openmpi" and oriel.mpi_version < (5,):
        env["OMPI_MCA_osc"] = "sm,pt2pt"
    output = oriel.run(program("ordering", lesser), hosts=(1, 1), env=env).ok().stdout
    assert "progress thread: off (MPI gives no MPI_THREAD_MULTIPLE" in output


def test_info_shows_the_workarounds_in_force(oriel, program):
    output = oriel.run(program("sharing"), hosts=(1, 1), env={"SHMEM_INFO": "1"}).ok().stdout
    old = oriel.mpi_version < (5,)
    assert ("workaround osc-component" in output) == (old and oriel.mpi == "openmpi")
    assert ("workaround finalize-barrier" in output) == (old and oriel.mpi == "mpich")


@pytest.mark.usefixtures("open_mpi_4")
def test_a_users_setting_wins_and_the_error_names_the_cure(oriel, program):
    result = oriel.run(program("sharing"), hosts=(1, 1), env={"OMPI_MCA_osc": "sm"})
    assert result.status != 0
    assert re.search(r"oriel: PE \d: shmem_init: MPI gives no window.*osc=sm,ucx", result.stderr)


@pytest.mark.usefixtures("open_mpi_4")
def test_the_cure_for_a_system_without_ucx_works(oriel, program):
    env = {"OMPI_MCA_osc": "sm,pt2pt", "SHMEM_INFO": "1"}
    assert "workaround pt2pt" in oriel.run(program("storm"), hosts=(1, 1), env=env).ok().stdout


@pytest.mark.parametrize("setting", ["SHMEM_SYMMETRIC_SIZE=1M", "ORIEL_DIRECT=off"])
def test_hosts_with_different_settings_are_refused(oriel, program, setting):
    on_second_host = '[ "$(hostname)" = node1 ] || export "$1"; exec "$2"'
    result = oriel.run("sh", "-c", on_second_host, "sh", setting, program("sharing"), hosts=(1, 1))
    assert result.status != 0
    assert re.search(rf"oriel: PE 0: shmem_init: .*{setting.split('=')[0]}", result.stderr)
