"""A launcher that Oriel does not know gets all that a known one does."""

import pytest

HIDE = """
[ "$PMI_RANK$PMIX_RANK" != 0 ] || export HIDDEN_FIRST=1
for name in PMIX_RANK PMI_RANK PMI_SIZE MPI_LOCALNRANKS OMPI_COMM_WORLD_{RANK,SIZE,LOCAL_SIZE}; do
    [ -z "${!name}" ] || export "HIDDEN_$name=${!name}"
    unset "$name"
done
exec "$@"
"""
RING = "ctest/commands/programs/ring.c"
INFO = {"SHMEM_INFO": "1"}


@pytest.fixture(scope="module")
def program(oriel):
    return oriel.compile("ctest/commands/programs/unknown_launcher.c")


@pytest.fixture
def hidden(program):
    return "bash", "-c", HIDE, "bash", program


@pytest.mark.hosts
def test_a_job_on_two_hosts_gets_a_progress_thread(oriel, hidden):
    assert "progress thread: on" in oriel.run(*hidden, hosts=(2, 1), env=INFO).ok().stdout


@pytest.mark.one_host
def test_a_job_on_one_host_gets_one_only_for_the_mpi_path(oriel, hidden, path):
    output = oriel.run(*hidden, path=path, env=INFO).ok().stdout
    assert ("progress thread: on" in output) == (path == "mpi")


@pytest.mark.one_host
def test_a_lone_process_gets_none(oriel, program, path):
    env = {**INFO, "ORIEL_DIRECT": "off" if path == "mpi" else None}
    result = oriel.execute(program, env=env).ok()
    assert "progress thread: on" not in result.stdout and result.stderr == ""


def test_a_job_of_one_pe_prints_nothing_of_its_own(oriel):
    assert oriel.run(oriel.compile(RING), pes=1).ok().stderr == ""


def test_a_lone_process_that_cannot_start_says_only_why(oriel, program):
    result = oriel.execute(program, env={"ORIEL_DIRECT": "perhaps"})
    assert result.status == 1 and len(result.stderr.splitlines()) == 1, str(result)


def test_an_error_before_the_start_ends_the_job(oriel, hidden):
    result = oriel.run(*hidden, "early")
    assert result.status != 0 and "shmem_barrier_all" in result.stderr, str(result)
