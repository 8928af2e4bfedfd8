"""Tight places: a /dev/shm that others fill, the limits of ulimit, and a container for each PE."""

import re

import pytest

from harness import heap, needs
from harness import hosts as test_hosts

pytestmark = pytest.mark.one_host

PROGRAMS = "ctest/errors/programs"
MIB = 1 << 20
SHM_CURE = "docker run --shm-size"


def resize_shm(size):
    return f"mount -o remount,size={size} /dev/shm"


LEAVE_8_MB = resize_shm("$(($(df -k --output=used /dev/shm | tail -n 1) + 8000))k")


@pytest.fixture
def job(oriel, path):
    """The words that run a program of this folder."""

    def words(name, *arguments, pes=2, wrapper=()):
        direct = "ORIEL_DIRECT=" + ("off" if path == "mpi" else "on")
        program = oriel.compile(f"{PROGRAMS}/{name}.c")
        return ("env", direct, oriel.oshrun, "-np", pes, *wrapper, program, *arguments)

    return words


@pytest.fixture
def with_shm(oriel):
    """Runs a command with a /dev/shm of its own."""

    def run(size, *command, **env):
        script = f'mount -t tmpfs -o size={size} tmpfs /dev/shm && exec "$@"'
        return oriel.execute("unshare", "-m", "sh", "-c", script, "sh", *command, env=env)

    if run("1m", "true").status:
        needs.unavailable("cannot make a mount namespace")
    return run


@pytest.fixture
def with_ulimit(oriel):
    if oriel.sanitize:
        pytest.skip("a sanitizer maps terabytes")

    def run(limit, *command, **env):
        script = f'ulimit {limit} && exec "$@"'
        return oriel.execute("bash", "-c", script, "bash", *command, env=env, timeout=30)

    return run


def test_two_jobs_fill_their_heaps_in_one_small_shm(with_shm, job, tmp_path):
    # The second starts once the first has, and so sizes its heap by the same free space.
    both = """a=$1 b=$2; shift 2
        "$@" "$a" "$b" & until [ -e "$a.0" ]; do sleep 0.02; done
        "$@" "$b" "$a" && wait $!"""
    names = (tmp_path / "first", tmp_path / "second")
    result = with_shm("64m", "sh", "-c", both, "sh", *names, *job("rival")).ok()
    assert 16 * MIB < 2 * sum(map(int, result.stdout.split())) < 64 * MIB, result
    assert re.search(f"returning NULL: /dev/shm.*{SHM_CURE}", result.stderr), result


def test_allocation_fails_cleanly_until_the_room_is_back(oriel, with_shm, job):
    if oriel.platform != "linux":
        pytest.skip("POSIX cannot give back the pages of an allocation that failed")
    free = "$(df -k --output=avail /dev/shm | tail -n 1)"
    take = f"fallocate -l $(({free} - 12000))K /dev/shm/other"
    result = with_shm("96m", *job("shrinking_room", "before", take, "rm /dev/shm/other")).ok()
    routines = re.findall(r"shmem_(\w+): warning: returning NULL: /dev/shm", result.stderr)
    assert routines == ["malloc", "calloc", "realloc", "malloc", "realloc"], result


def test_one_full_host_gives_null_on_all(oriel, path):
    test_hosts.require()
    program = oriel.compile(f"{PROGRAMS}/shrinking_room.c")
    env = {"SHMEM_SYMMETRIC_SIZE": "32M"}
    # Its MPI_Win_allocate takes System V memory, or all its pages at start-up.
    may_have_room = (oriel.mpi, path) == ("openmpi", "mpi")
    how = "usable" if may_have_room else "reused"
    result = oriel.run(program, how, LEAVE_8_MB, hosts=(2, 1), path=path, env=env).ok()
    assert may_have_room or "returning NULL: /dev/shm" in result.stderr, result


@pytest.mark.hosts
@pytest.mark.parametrize("hosts", [(1, 1), (2, 1)], ids=str)
def test_untouched_pages_are_called_free_exactly_when_they_are(oriel, path, hosts):
    if oriel.platform != "linux" or oriel.sanitize:
        pytest.skip("needs Linux's count of resident memory, without a sanitizer's")
    env = {"SHMEM_INFO": 1, "SHMEM_SYMMETRIC_SIZE": "128M"}
    result = oriel.run(oriel.compile(f"{PROGRAMS}/overdraw.c"), hosts=hosts, path=path, env=env)
    is_free = int(heap.info(result, "resident")) < 128 << 10
    assert (heap.info(result, "untouched heap pages") == "free") == is_free, result


@pytest.mark.parametrize("system_v", ["shmmax", "shmall"])
def test_a_heap_beyond_the_system_v_limits_is_there_or_refused(oriel, system_v):
    if oriel.mpi != "openmpi":
        pytest.skip("only Open MPI takes a heap from System V")
    limit = {"shmmax": 16 * MIB, "shmall": 16 * MIB // 4096}[system_v]
    program = oriel.compile(f"{PROGRAMS}/shrinking_room.c")
    # Each test host has an IPC namespace of its own.
    limited = ("sh", "-c", f'echo {limit} > /proc/sys/kernel/{system_v} && exec "$@"', "sh")
    job = {"hosts": (2, 1), "path": "mpi", "env": {"SHMEM_SYMMETRIC_SIZE": "32M"}}
    oriel.run(*limited, program, "usable", LEAVE_8_MB, **job).ok()


def test_a_range_that_had_room_once_is_checked_again(with_shm, job):
    result = with_shm("4g", *job("shrinking_room", "reused", resize_shm("24m"))).ok()
    assert "returning NULL: /dev/shm" in result.stderr, result


def test_losing_ample_room_is_explained(with_shm, job):
    result = with_shm("4g", *job("shrinking_room", "after", resize_shm("24m")))
    assert result.status != 0, result
    assert re.search(rf"oriel: PE \d: SIGBUS: /dev/shm.*{SHM_CURE}", result.stderr), result


def test_a_window_that_fails_on_one_pe_ends_the_job_with_its_cause(oriel, with_shm):
    command = (oriel.oshrun, "-np", 2, oriel.compile(f"{PROGRAMS}/refused_window.c"))
    result = with_shm("4g", *command, REFUSED_PES=1, BEFORE_WINDOW=resize_shm("64m"))
    assert result.status == 1, result
    assert re.search(f"MPI gives no window for the heap: /dev/shm.*{SHM_CURE}", result.stderr)


# Simulated hosts that aggregate ask for one shared window together, and the others for one each.
@pytest.mark.parametrize(
    ("hosts", "aggregate", "refused"), [(1, "auto", 2), (2, "off", 2), (2, "auto", 4)]
)
def test_a_job_runs_though_a_host_has_no_shared_window(oriel, hosts, aggregate, refused):
    program = oriel.compile(f"{PROGRAMS}/refused_window.c")
    env = {"REFUSED_PES": refused, "ORIEL_AGGREGATE": aggregate}
    result = oriel.run(program, pes=2 * hosts, simulate_hosts=hosts, env=env)
    mpi_gives_addresses = oriel.mpi == "mpich" and oriel.mpi_version >= (5,)
    assert int(result.ok().stdout) == (2 if mpi_gives_addresses else 1)


def test_a_shrunken_heap_keeps_its_alignment_and_stays_sparse(with_shm, job):
    with_shm("3g", *job("usable", 16 * MIB, 64 * MIB, pes=8)).ok()


@pytest.mark.parametrize("limit", ["-v 2000000", "-f 100000"])
def test_the_default_heap_fits_a_ulimit(with_ulimit, job, limit):
    with_ulimit(limit, *job("usable", pes=4)).ok()


@pytest.mark.parametrize("limit", ["-v 2000000", "-f 100000"])
def test_a_heap_beyond_a_ulimit_is_refused_with_a_size_that_works(with_ulimit, job, limit):
    result = with_ulimit(limit, *job("hello", pes=4), SHMEM_SYMMETRIC_SIZE="600M")
    cure = re.search(rf"holds (\d+)K each; lower .*, or raise ulimit {limit[:2]}", result.stderr)
    assert result.status == 1 and cure, result
    with_ulimit(limit, *job("hello", pes=4), SHMEM_SYMMETRIC_SIZE=f"{int(cure[1]) - 1024}K").ok()


@pytest.mark.parametrize("limit", ["-v 500000", "-d 300000"])
def test_a_lone_pe_fits_a_ulimit(oriel, with_ulimit, limit):
    with_ulimit(limit, oriel.compile(f"{PROGRAMS}/hello.c")).ok()


def test_a_ulimit_too_low_for_mpi_is_named(oriel, job):
    limited = ("bash", "-c", 'ulimit -f 100 && exec "$0"')
    result = oriel.execute(*job("hello", wrapper=limited), timeout=30)
    assert result.status != 0, result
    assert re.search(r"oriel: PE \d: shmem_init: .*raise ulimit -f", result.stderr), result


def test_ulimit_f_leaves_the_checker_its_memory(oriel, with_ulimit):
    racy = oriel.compile("ctest/check/corpus/race_two_writers.c")
    result = with_ulimit("-f 100000", oriel.oshrun, "-np", 3, "--check", racy)
    assert result.status == 1 and "race" in result.stderr, result
    assert "went unchecked" not in result.stderr or oriel.platform != "linux", result


@pytest.mark.parametrize(("namespaces", "mapped"), [("-Ur", 2), ("-Urn", 0)])
def test_each_pe_in_a_container_of_its_own(oriel, namespaces, mapped):
    if oriel.execute("unshare", namespaces, "true").status:
        needs.unavailable("cannot make a user namespace")
    if namespaces != "-Ur" and oriel.mpi != "mpich":
        pytest.skip("Open MPI itself does not start there")
    # As for any MPI program in such containers.
    env = {"UCX_POSIX_USE_PROC_LINK": "n", "UCX_TLS": "posix,self"}
    program = oriel.compile(f"{PROGRAMS}/absent_owner.c")
    result = oriel.run("unshare", namespaces, program, pes=3, env=env, timeout=20).ok()
    assert int(result.stdout) == (mapped if oriel.platform == "linux" else 0), result


# Each PE is process 1, or has a number of its own: Open MPI crashes if two have the same.
AS_PROCESS_1 = 'exec "$@"'
AS_OTHER_PROCESS = 'for _ in $(seq 0 "${PMI_RANK:-$PMIX_RANK}"); do env true; done; "$@"; exit $?'


@pytest.fixture(params=["-Urpf", "-Urpif --mount-proc"])
def in_pid_namespaces(oriel, request):
    """Runs a job as apptainer --pid or --containall does."""
    unshare = ("unshare", "--kill-child", *request.param.split())
    if oriel.execute(*unshare, "true").status:
        needs.unavailable("cannot make a PID namespace")
    script = AS_PROCESS_1 if oriel.mpi == "mpich" else AS_OTHER_PROCESS
    env = {"UCX_POSIX_USE_PROC_LINK": "n", "UCX_TLS": "posix,tcp,self", "UCX_NET_DEVICES": "lo"}

    def run(*command, more_env=None, **job):
        words = (*unshare, "sh", "-c", script, "sh", *command)
        return oriel.run(*words, pes=3, env=env | (more_env or {}), timeout=20, **job)

    return run


def test_each_pe_in_a_pid_namespace_of_its_own(oriel, in_pid_namespaces):
    program = oriel.compile(f"{PROGRAMS}/absent_owner.c")
    output = in_pid_namespaces(program, more_env={"SHMEM_INFO": 1}).ok().stdout
    assert ("2" if oriel.platform == "linux" else "0") in output.splitlines()
    # UCX takes TCP between them, and MPICH 4.0's MPI_Finalize then hangs in most runs.
    hangs = oriel.mpi == "mpich" and oriel.mpi_version < (5,)
    assert ("workaround finalize-barrier" in output) == hangs


def test_a_global_exit_flushes_pes_in_other_pid_namespaces(oriel, in_pid_namespaces, tmp_path):
    program = oriel.compile("ctest/endings/programs/endings.c")
    result = in_pid_namespaces(program, "running", "global_exit", 7, "busy", cwd=tmp_path)
    assert result.status == 7, result
    assert [(tmp_path / f"out.{pe}").read_text() for pe in range(3)] == ["started\n"] * 3
