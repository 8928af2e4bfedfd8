"""docs/endings.md as a table: every ending, on both paths, on one and two hosts."""

import platform
import re
import sys
from dataclasses import dataclass, replace

import pytest

PROGRAMS = "ctest/endings/programs"
STARTED, FINISHED = "started\n", "started\nfinished\n"
# Open MPI's launcher would take two seconds over each abort.
QUICK_KILL = {"OMPI_MCA_odls_base_sigkill_timeout": 0}
NOT_ZERO = range(1, 256)
NEEDS_IT = r"oriel: PE [01]: {}: this call needs PE 2, which has already exited"
FINALIZES = r"oriel: PE [01]: {}: this call needs PE 2, which has called shmem_finalize instead"
WAITS_FOR_IT = r"oriel: PE \d: exit: this PE has exited, and all that have not, .* wait for ever"


@dataclass(frozen=True)
class Ending:
    arguments: str  # WHEN HOW STATUS OTHERS, for endings.c
    status: int | range
    files: str | None  # what the other PEs' files must hold
    message: str = ""
    pes: int = 3
    linux_only: bool = False


ENDINGS = [
    Ending("running finalize 0 finalize", 0, FINISHED),
    Ending("running global_exit 0 busy", 0, STARTED, pes=7),
    Ending("running signal_in_wait 7 busy", 7, STARTED),
    Ending("running signal_in_mpi 7 busy", 7, STARTED),
    Ending("running error 0 busy", 1, STARTED, "oriel: PE 2: shmem_long_p: pe is 3"),
    Ending("running exit 3 busy", 3, STARTED),
    Ending("running kill 0 busy", NOT_ZERO, None),
    Ending("running exit 0 work", 0, FINISHED),
    Ending("running _exit 0 pause", 0, FINISHED, linux_only=True),
    Ending("running exit 0 barrier", 1, STARTED, NEEDS_IT.format("shmem_barrier_all")),
    Ending("running finalize 0 barrier", 1, STARTED, FINALIZES.format("shmem_barrier_all")),
    Ending("running exit 0 lock", 1, STARTED, WAITS_FOR_IT, linux_only=True),
    Ending("finalized _exit 0 pause", 0, FINISHED, linux_only=True),
    Ending("restarted quick_exit 0 pause", 0, FINISHED, linux_only=True),
    Ending("finalized exec 0 pause", 0, FINISHED, linux_only=True),
    Ending("finalized exit 3 pause", 3, FINISHED),
    Ending("finalized exit 3 restart", 3, STARTED),
    Ending("finalized exit 0 restart", 1, STARTED, "oriel: PE 2: exit: PE 1 has called shmem_init"),
]
# These differ from a row above only in what no path or host bears on.
VARIANTS = [
    Ending("running global_exit_at_exit 7 busy", 7, STARTED),
    Ending("start_pes exit 3 wait", 3, STARTED),
    Ending("running exit 0 reduce", 1, STARTED, NEEDS_IT.format("shmem_long_sum_reduce")),
    Ending("running finalize 0 reduce", 1, STARTED, FINALIZES.format("shmem_long_sum_reduce")),
    Ending("running finalize 0 split", 1, STARTED, FINALIZES.format("shmem_team_split_strided")),
    Ending("nested finalize 0 barrier", 1, STARTED, FINALIZES.format("shmem_barrier_all")),
    Ending("start_pes exit 0 barrier", 1, STARTED, FINALIZES.format("shmem_barrier_all")),
    Ending("running finalize 0 work_and_finalize", 0, FINISHED),
    Ending("running crash 0 busy", NOT_ZERO, None),
    Ending("running exit 0 wait", 1, STARTED, WAITS_FOR_IT),
    Ending("running exit 0 finalize", 1, STARTED, NEEDS_IT.format("shmem_finalize")),
    Ending("running exit 0 poll_for_a_while", 0, FINISHED, pes=2),
    Ending("running exit 0 poll_for_thread", 0, FINISHED, pes=2),
    Ending("running exit 0 wait_for_input", 0, FINISHED, pes=2),
    Ending("start_pes exit 0 pause", 0, FINISHED),
    Ending("finalized exit 3 sleep", 3, STARTED),
    Ending("finalized _exit 3 pause", 3, FINISHED, linux_only=True),
]


def named(ending):
    return ending.arguments.replace(" ", "-")


@pytest.fixture(params=[1, pytest.param(2, marks=pytest.mark.hosts)], ids=["1host", "2hosts"])
def hosts(request):
    return request.param


@pytest.fixture
def run(oriel, tmp_path):
    """On two hosts, the last PE has a host-mate if there are more than two."""

    def run(*command, hosts=1, pes=2, env=None, **job):
        env = {**QUICK_KILL, **(env or {})}
        shape = (pes // 2, pes - pes // 2) if hosts == 2 else None
        return oriel.run(*command, pes=pes, hosts=shape, env=env, cwd=tmp_path, timeout=30, **job)

    return run


def check(ending, result, folder):
    statuses = ending.status if isinstance(ending.status, range) else [ending.status]
    assert result.status in statuses, result
    assert re.search(ending.message, result.stderr), result
    assert ending.message or ending.files is None or "oriel:" not in result.stderr, result
    assert "Assertion" not in result.stderr, result
    assert ("replaced" in result.stdout) == ("exec" in ending.arguments), result
    if ending.files is None:
        return
    expected = dict.fromkeys(range(ending.pes - 1), ending.files) | {ending.pes - 1: STARTED}
    assert {pe: (folder / f"out.{pe}").read_text() for pe in expected} == expected, result


def try_ending(oriel, run, folder, ending, hosts=1, **job):
    if ending.linux_only and oriel.platform != "linux":
        pytest.skip("POSIX has no way to see this")
    if oriel.platform != "linux":  # PE 5 waits for input, which holds up POSIX's fflush
        ending = replace(ending, pes=min(ending.pes, 6))
    program = oriel.compile(f"{PROGRAMS}/endings.c")
    result = run(program, *ending.arguments.split(), hosts=hosts, pes=ending.pes, **job)
    check(ending, result, folder)


@pytest.mark.parametrize("ending", ENDINGS, ids=named)
def test_ending(oriel, run, tmp_path, ending, path, hosts):
    try_ending(oriel, run, tmp_path, ending, hosts, path=path)


@pytest.mark.parametrize("ending", VARIANTS, ids=named)
def test_variant(oriel, run, tmp_path, ending):
    try_ending(oriel, run, tmp_path, ending)


@pytest.mark.sanitize
@pytest.mark.tsan
@pytest.mark.parametrize(
    "ending",
    [
        Ending("running exit 3 wait", 3, STARTED),
        Ending("running exit 0 pause", 0, FINISHED),
        Ending("running global_exit 7 sleep", 7, STARTED),
    ],
    ids=named,
)
def test_in_every_build(oriel, run, tmp_path, ending, path):
    try_ending(oriel, run, tmp_path, ending, path=path)


@pytest.mark.once
def test_work_after_an_exit_has_no_time_limit(oriel, run, tmp_path):
    ending = Ending("running exit 0 work", 0, FINISHED)
    try_ending(oriel, run, tmp_path, ending, env={"WORK_SECONDS": 11})


@pytest.mark.parametrize("simulated", [None, 3], ids=["1host", "3simulated"])
def test_pes_that_poll_for_an_exited_one_get_a_warning(oriel, run, tmp_path, simulated):
    if oriel.sanitize:
        pytest.skip("a sanitizer's own thread counts as one that works")
    ending = Ending("running exit 0 poll_until_warned", 0, FINISHED, pes=4, linux_only=True)
    try_ending(oriel, run, tmp_path, ending, simulate_hosts=simulated)
    warning = r"oriel: PE 3: exit: warning: this PE has exited, .* or poll, .* oshrun --check .*\n"
    assert re.fullmatch(warning, (tmp_path / "stderr").read_text())


@pytest.mark.once
def test_the_checker_ends_pes_that_poll_for_an_exited_one(oriel, run, tmp_path):
    if platform.machine() != "x86_64" or oriel.sanitize:
        pytest.skip("a loop cannot be single-stepped here")
    message = "(?s)deadlock: every PE is waiting.*polls with shmem_test_lock.*PE 3 waits in exit"
    ending = Ending("running exit 0 poll", 1, STARTED, message, pes=4, linux_only=True)
    try_ending(oriel, run, tmp_path, ending, options=["--check"])


def test_a_slow_transfer_to_an_exited_pe_is_no_deadlock(oriel, run):
    run(oriel.compile(f"{PROGRAMS}/slow_network.c"), simulate_hosts=2).ok()


def test_plain_mpiexec_lets_a_pe_leave(oriel, tmp_path):
    if oriel.platform != "linux":
        pytest.skip("POSIX has no way to see this")
    ending = Ending("finalized _exit 0 pause", 0, FINISHED, pes=2)
    command = [oriel.mpiexec, "-n", 2, oriel.compile(f"{PROGRAMS}/endings.c")]
    env = {"OMPI_MCA_rmaps_base_oversubscribe": 1}
    check(
        ending, oriel.execute(*command, *ending.arguments.split(), env=env, cwd=tmp_path), tmp_path
    )


# Like srun, it ends no PE when another ends, and takes each one's own status.
AS_SRUN = """
unset MPI_LOCALNRANKS; export SLURM_STEP_ID=0
"$@"; echo $? > "status.$PMI_RANK"
until [ -s status.0 ] && [ -s status.1 ] && [ -s status.2 ]; do sleep 0.05; done
"""


@pytest.mark.parametrize(
    ("how", "statuses"), [("global_exit", [3, 3, 3]), ("exit", [3, 3, 3]), ("kill", [1, 1, 137])]
)
def test_under_srun_each_pe_exits_by_itself(oriel, run, tmp_path, how, statuses, hosts):
    if oriel.mpi != "mpich":
        pytest.skip("the stand-in for srun is built on MPICH's launcher")
    program = [oriel.compile(f"{PROGRAMS}/endings.c"), "running", how, 3, "sleep"]
    result = run("sh", "-c", AS_SRUN, "sh", *program, pes=3, hosts=hosts)
    assert [int((tmp_path / f"status.{pe}").read_text()) for pe in range(3)] == statuses, result
    assert (tmp_path / "out.0").read_text() == STARTED


@pytest.mark.parametrize(("who", "writers"), [("one", [0]), ("all", [0, 1])])
def test_global_exit_runs_every_handler(oriel, run, tmp_path, who, writers, path, hosts):
    result = run(oriel.compile(f"{PROGRAMS}/exit_handlers.cpp"), who, path=path, hosts=hosts)
    assert result.status == 7 and "oriel:" not in result.stderr, result
    assert [(tmp_path / f"out.{pe}").read_text() for pe in writers] == ["42\n"] * len(writers)


@pytest.mark.parametrize(
    ("how", "other", "flag"), [("global_exit", "waits", "-O0"), ("exit", "writes", "-O2")]
)
def test_another_pes_cxx_streams_are_flushed(oriel, run, tmp_path, how, other, flag, hosts):
    if oriel.platform != "linux":
        pytest.skip("POSIX has no way to find them")
    result = run(oriel.compile(f"{PROGRAMS}/cxx_streams.cpp", flag), how, other, hosts=hosts)
    assert (result.status, result.stdout.count("line\n")) == (7, 1), result
    names = ["closed", "opened", "assigned", "on_heap", "moved"]
    assert [(tmp_path / name).read_text() for name in names] == ["line\n"] * len(names)
    *numbers, _cut_off = (tmp_path / "numbers").read_text().split("\n")
    assert numbers == [str(number) for number in range(max(len(numbers), 1))]


def test_a_handlers_endless_wait_is_given_up(oriel, run, tmp_path):
    result = run(oriel.compile(f"{PROGRAMS}/exit_handlers.cpp"), "waiting")
    assert result.status == 7, result
    assert "shmem_long_wait_until: warning: returns with no result" in result.stderr
    assert (tmp_path / "out.0").read_text() == "42\n"


@pytest.mark.parametrize("when", ["first", "last"])
def test_mpi_finalize_keeps_its_promises(oriel, run, when, path, hosts):
    run(oriel.compile(f"{PROGRAMS}/own_mpi.c"), when, path=path, hosts=hosts).ok()


@pytest.mark.parametrize(
    ("case", "status"),
    [("at_exit", 0), ("never", 0), ("fails_before", 3), ("fails_after", 3), ("aborts", 3)],
)
def test_a_program_that_called_mpi_init(oriel, run, case, status, hosts):
    result = run(oriel.compile(f"{PROGRAMS}/own_mpi.c"), case, hosts=hosts)
    assert result.status == status, result


def test_init_after_the_real_mpi_finalize_is_refused(oriel, run):
    result = run(oriel.compile(f"{PROGRAMS}/own_mpi.c"), "too_late")
    assert result.status != 0, result
    assert "shmem_init: MPI has been finalized" in result.stderr


@pytest.mark.parametrize("how", ["unload", "_exit"])
def test_python_loads_and_unloads_a_plugin(oriel, run, how):
    if oriel.sanitize or (how == "_exit" and oriel.platform != "linux"):
        pytest.skip("needs a plain Linux build")
    plugin = oriel.compile(f"{PROGRAMS}/plugin.c", "-shared", "-fPIC")
    result = run(sys.executable, oriel.root / PROGRAMS / "load_plugin.py", plugin, how)
    assert result.ok().stdout.strip() == "result"


@pytest.mark.parametrize("how", ["nested", "restarted"])
def test_a_thread_level_granted_later_is_honoured(oriel, run, how, path):
    program = oriel.compile(f"{PROGRAMS}/nested_threads.c", "-Wno-deprecated-declarations")
    env = {"ORIEL_PROGRESS": "on"}  # so that MPI has threads to give on the direct path too
    assert run(program, how, path=path, env=env).ok().stdout.count("granted") == 2
