"""Endings from a signal handler or with the last thread, and who takes a signal."""

import pytest

PROGRAMS = "ctest/endings/programs"
QUICK_KILL = {"OMPI_MCA_odls_base_sigkill_timeout": 0}


@pytest.fixture
def plain_linux(oriel):
    if oriel.platform != "linux" or oriel.sanitize:
        pytest.skip("needs glibc's own malloc and threads")


@pytest.fixture
def end(oriel, plain_linux):
    def end(arguments, work=0, **job):
        program = oriel.compile(f"{PROGRAMS}/handler_exit.c")
        env = {**QUICK_KILL, "WORK_SECONDS": work}
        return oriel.run(program, *arguments.split(), env=env, timeout=40, **job)

    return end


@pytest.mark.parametrize(
    "arguments",
    [
        "finalized all _exit 0 malloc",
        "finalized all _exit 3 malloc",
        "finalized all _exit 0 stdio",
        "finalized all _exit 0 mpi",
        "running all _exit 0 malloc",
        "running all _exit 0 stdio",
        "running all _exit 0 mpi",
        "running all _exit 0 wait",
        "running last global_exit 7 malloc",
    ],
)
@pytest.mark.parametrize("hosts", [None, 2], ids=["1host", "2simulated"])
def test_a_handler_ends_the_job_with_its_status(end, arguments, hosts):
    result = end(arguments, simulate_hosts=hosts)
    assert result.status == int(arguments.split()[3]), result


@pytest.mark.hosts
def test_a_handler_inside_malloc_ends_a_job_on_two_hosts_quietly(end):
    assert end("finalized all _exit 0 malloc", hosts=(1, 1)).ok().stderr == ""


@pytest.mark.parametrize(
    "arguments",
    [
        "finalized last _exit 0 malloc",
        "finalized last exec 0 malloc",
        "running last _exit 0 malloc",
        "running last _exit 0 sleep",
    ],
)
def test_the_other_pes_work_on(end, arguments):
    """For longer than a PE that cannot stay would wait."""
    result = end(arguments, work=3).ok()
    expected = ["finished", "replaced"] if "exec" in arguments else ["finished"]
    assert sorted(result.stdout.split()) == expected and "oriel:" not in result.stderr, result


def test_a_job_that_a_handler_cuts_short_fails(end):
    result = end("running last _exit 0 mpi", work=1000)
    assert result.status == 1 and "PE 1: _exit: the signal came inside" in result.stderr, result


@pytest.mark.usefixtures("plain_linux")
@pytest.mark.parametrize("when", ["finalized", "running", "thread_finalizes", "tasks"])
def test_the_process_ends_with_the_programs_last_thread(oriel, when, path):
    program = oriel.compile(f"{PROGRAMS}/last_thread.c", *["-DTASKS"] * (when == "tasks"))
    result = oriel.run(program, when, path=path, env={"ORIEL_WORKERS": 2}, timeout=30).ok()
    assert sorted(result.stdout.splitlines()) == 2 * ["exit handler"] + 2 * ["worked"], result


@pytest.mark.once
@pytest.mark.usefixtures("plain_linux")
def test_the_tools_threads_do_not_keep_the_process_alive(oriel):
    program = oriel.compile(f"{PROGRAMS}/last_thread.c")
    result = oriel.run(program, "running", options=["--check", "--chaos"], timeout=30).ok()
    assert result.stdout.count("exit handler") == 2, result


@pytest.mark.parametrize("first", ["shmem_init", "MPI_Init"])
def test_a_signal_that_the_program_blocks_stays_pending(oriel, first, path):
    oriel.run(oriel.compile(f"{PROGRAMS}/blocked_signals.c"), first, path=path, timeout=30).ok()


def test_a_start_that_hangs_can_be_interrupted(oriel):
    if oriel.sanitize:
        pytest.skip("a sanitizer may put off the handler")
    result = oriel.run(oriel.compile(f"{PROGRAMS}/hung_start.c"), env=QUICK_KILL, timeout=30)
    assert result.status != 0 and "alarm" in result.stdout, result
