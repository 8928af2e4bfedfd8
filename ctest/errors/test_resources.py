"""Running out of memory, and losing a PE."""

import re
import time

import pytest

from harness import needs

PROGRAMS = "ctest/errors/programs"
MIB = 1 << 20

# Lists what is left in the private /dev/shm when the job has ended.
IN_SMALL_SHM = """mount -t tmpfs -o size=64m tmpfs /dev/shm || exit
"$@"; status=$?
find /dev/shm -mindepth 1 -printf 'left behind: %p\\n'; exit $status"""


@pytest.fixture
def in_container(oriel, path):
    """Runs a job with a /dev/shm of its own, as small as Docker's."""
    prefix = ("unshare", "--mount", "sh", "-c", IN_SMALL_SHM, "sh")
    if oriel.platform != "linux" or oriel.execute(*prefix, "true").status:
        needs.unavailable("cannot make a mount namespace")

    def run(name, *arguments, pes=None, **env):
        env["ORIEL_DIRECT"] = "off" if path == "mpi" else None
        launcher = (oriel.oshrun, "-np", pes) if pes else ()
        job = (*launcher, oriel.compile(f"{PROGRAMS}/{name}.c"), *arguments)
        result = oriel.execute(*prefix, *job, env=env, timeout=30)
        assert "left behind" not in result.stdout, result
        return result

    return run


@pytest.mark.sanitize
def test_a_full_heap_gives_null_and_names_the_setting(oriel, path):
    program = oriel.compile(f"{PROGRAMS}/exhaustion.c")
    result = oriel.run(program, pes=3, path=path, env={"SHMEM_SYMMETRIC_SIZE": "1m"}).ok()
    assert int(result.stdout) == MIB
    routines = re.findall(r"oriel: PE 0: shmem_(\w+): .* SHMEM_SYMMETRIC_SIZE\n", result.stderr)
    assert routines == ["malloc", "malloc", "calloc", "align", "align", "realloc"]


@pytest.mark.one_host
@pytest.mark.parametrize("pes", [2, 8])
def test_the_default_heap_shrinks_to_fit_and_all_of_it_works(in_container, pes):
    # With 8 PEs, MPICH 5 itself takes two thirds of the space.
    assert 2 * MIB < pes * int(in_container("exhaustion", pes=pes).ok().stdout) < 64 * MIB


@pytest.mark.one_host
def test_a_heap_that_cannot_fit_is_refused_with_a_size_that_works(in_container):
    result = in_container("exhaustion", pes=3, SHMEM_SYMMETRIC_SIZE="30m")
    assert result.status == 1, result
    cure = re.search(r"holds (\d+)K each; lower SHMEM_SYMMETRIC_SIZE, .*--shm-size", result.stderr)
    assert cure, result
    result = in_container("exhaustion", pes=3, SHMEM_SYMMETRIC_SIZE=f"{cure[1]}K")
    assert int(result.ok().stdout) == int(cure[1]) << 10


def test_a_heap_beyond_all_memory_is_refused(oriel):
    env = {"SHMEM_SYMMETRIC_SIZE": "900T"}
    result = oriel.execute(oriel.compile(f"{PROGRAMS}/hello.c"), env=env, timeout=20)
    assert result.status == 1 and "SHMEM_SYMMETRIC_SIZE" in result.stderr, result


def still_running(oriel, pids):
    states = oriel.execute("ps", "-o", "stat=", "-p", ",".join(pids)).stdout.split()
    return [state for state in states if not state.startswith("Z")]


@pytest.mark.one_host
@pytest.mark.parametrize("how", ["crash", "kill", "exit"])
def test_losing_a_pe_ends_the_job_and_leaves_nothing(oriel, in_container, how):
    result = in_container("downfall", how, pes=3)
    assert result.status == 3 if how == "exit" else result.status != 0, result
    pids = re.findall(r"^process (\d+)$", result.stdout, re.MULTILINE)
    assert len(pids) == 3, result
    deadline = time.monotonic() + 5  # a killed process takes a moment to go
    while still_running(oriel, pids):
        assert time.monotonic() < deadline, result
        time.sleep(0.05)


@pytest.mark.one_host
def test_an_error_with_no_launcher_leaves_nothing(in_container):
    assert in_container("misuse", "pe_of_put", SHMEM_SYMMETRIC_SIZE="1m").status == 1


def test_a_pe_with_an_unmatched_init_ends_with_the_others(oriel, path):
    oriel.run(oriel.compile(f"{PROGRAMS}/uneven_init.c"), path=path, timeout=20).ok()
