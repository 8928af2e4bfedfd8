"""The task runtime, in each way of communicating."""

import json
import os
import re

import pytest

modes = pytest.mark.parametrize("comm", ["direct", "offload"])


def program(oriel, name, *flags):
    return oriel.compile(f"ctest/tasks/programs/{name}", "-pthread", *flags)


def settings(workers, comm="auto"):
    return {"ORIEL_WORKERS": str(workers), "ORIEL_TASK_COMM": comm}


@pytest.mark.once
@pytest.mark.sanitize
@pytest.mark.tsan
@pytest.mark.parametrize(("workers", "comm"), [(1, "auto"), (3, "direct"), (3, "offload")])
def test_scopes_loops_futures_places_and_barriers(oriel, workers, comm):
    oriel.run(program(oriel, "interface.c"), env=settings(workers, comm)).ok()


@pytest.mark.sanitize
@pytest.mark.parametrize(("workers", "comm"), [(1, "direct"), (2, "offload")])
def test_conditions_of_every_type_and_comparison(oriel, path, workers, comm):
    oriel.run(program(oriel, "when.c"), path=path, env=settings(workers, comm)).ok()


@pytest.mark.once
@pytest.mark.sanitize
@pytest.mark.parametrize(("workers", "comm"), [(1, "direct"), (1, "offload"), (2, "direct")])
def test_ten_thousand_blocked_tasks(oriel, workers, comm):
    oriel.run(program(oriel, "blocking.c"), 10000, pes=1, env=settings(workers, comm)).ok()


@pytest.mark.sanitize
@pytest.mark.tsan
@modes
def test_tasks_make_every_kind_of_call(oriel, path, comm):
    oriel.run(program(oriel, "communicate.c"), path=path, env=settings(2, comm)).ok()


def test_no_call_blocks_the_only_worker(oriel, path):
    oriel.run(program(oriel, "communicate.c"), path=path, env=settings(1, "offload")).ok()


def test_a_call_that_waits_for_its_target_frees_its_worker(oriel):
    if oriel.mpi == "openmpi" and oriel.mpi_version >= (5,):
        pytest.skip("on Open MPI 5 an atomic on a global waits for every target of the window")
    env = settings(1, "offload")
    oriel.run(program(oriel, "absent_target.c"), path="mpi", env=env, timeout=20).ok()


@pytest.mark.parametrize(
    ("comm", "report"),
    [
        ("direct", "3 threads, 3 windows, not funneled"),
        ("offload", "1 threads, 1 windows, funneled"),
        ("auto", "1 threads, 1 windows, funneled"),
    ],
)
def test_who_calls_mpi(oriel, comm, report):
    env = {**settings(3, comm), "ORIEL_PROGRESS": "off"}
    result = oriel.run(program(oriel, "mpi_threads.c"), path="mpi", env=env).ok()
    assert result.stdout.strip() == report


def test_a_global_exit_in_a_task_keeps_mpi_funneled(oriel):
    env = {**settings(3, "offload"), "ORIEL_PROGRESS": "off"}
    result = oriel.run(program(oriel, "mpi_threads.c"), "exit", path="mpi", env=env)
    assert result.status == 7, result


@pytest.mark.once
@modes
def test_order_holds_under_chaos_and_the_checker_is_silent(oriel, path, comm):
    env = {**settings(2, comm), "ORIEL_CHECK": "on", "ORIEL_CHAOS": "1"}
    result = oriel.run(program(oriel, "communicate.c"), path=path, env=env).ok()
    notices = "chaos seed|detection are off"  # the second comes between hosts
    assert all(re.search(notices, line) for line in result.stderr.splitlines()), result


@pytest.mark.sanitize
@pytest.mark.tsan
@pytest.mark.parametrize(("seed", "workers", "comm"), [(1, 3, "direct"), (2, 2, "offload")])
def test_stress(oriel, path, seed, workers, comm):
    oriel.run(program(oriel, "stress.c"), seed, path=path, env=settings(workers, comm)).ok()


@pytest.mark.hosts
@modes
def test_two_hosts(oriel, comm):
    oriel.run(program(oriel, "communicate.c"), hosts=(1, 1), env=settings(2, comm)).ok()
    oriel.run(program(oriel, "stress.c"), 3, hosts=(1, 1), env=settings(2, comm)).ok()


@pytest.mark.once
@pytest.mark.sanitize
def test_cxx_callables(oriel):
    oriel.run(program(oriel, "lambdas.cpp", "-std=c++14"), env=settings(2)).ok()


@pytest.mark.once
@pytest.mark.parametrize("workers", [1, 3])
def test_each_task_keeps_its_own_exceptions(oriel, workers):
    oriel.run(program(oriel, "exceptions.cpp", "-std=c++17"), pes=1, env=settings(workers)).ok()


@pytest.mark.once
@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        ("task", "shmemx_task_scope_end: an exception left a task"),
        ("loop", "shmemx_task_scope_end: an exception left a task"),
        ("handler", "an exception left handler 1"),
        ("null-callable", "shmemx_task_nbi: body is NULL"),
        ("null-loop-callable", "shmemx_parallel_for_nbi: body is NULL"),
    ],
)
def test_cxx_mistakes_are_named(oriel, mistake, message):
    env = {**settings(1), "ORIEL_PROGRESS": "off"}
    result = oriel.run(program(oriel, "exceptions.cpp", "-std=c++17"), mistake, pes=1, env=env)
    assert result.status != 0
    assert message in result.stderr


@pytest.mark.once
def test_a_spin_on_a_signal_lets_other_tasks_run(oriel, path):
    oriel.run(program(oriel, "spinning.c"), pes=1, path=path, env=settings(1), timeout=20).ok()


def test_mpi_does_not_use_up_the_smallest_stack(oriel):
    env = {**settings(1, "offload"), "ORIEL_TASK_STACK": "64k"}
    oriel.run(program(oriel, "communicate.c"), path="mpi", env=env).ok()


@pytest.mark.sanitize
@pytest.mark.tsan
@pytest.mark.parametrize(
    "env",
    [settings(2), {**settings(1), "ORIEL_PROGRESS": "off"}, {**settings(1), "ORIEL_CHAOS": "1"}],
    ids=["plain", "no-progress-thread", "chaos"],
)
def test_the_last_finalize_ends_chains_of_messages_and_tasks(oriel, path, env):
    oriel.run(program(oriel, "last_messages.c"), path=path, env=env).ok()


@pytest.mark.once
def test_the_rounds_of_the_last_finalize_are_one_call_to_the_tools(oriel, tmp_path):
    options = ("--check", "--profile", tmp_path)
    oriel.run(program(oriel, "last_messages.c"), options=options, env=settings(2)).ok()
    summary = json.loads((tmp_path / "summary.json").read_text())
    assert summary["routines"]["shmem_finalize"]["calls"] == 2


@pytest.mark.once
@pytest.mark.sanitize
def test_handlers_make_tasks(oriel, path):
    env = {**settings(1), "ORIEL_PROGRESS": "off"}
    oriel.run(program(oriel, "handlers.c"), path=path, env=env).ok()


@pytest.mark.parametrize("options", [(), ("--chaos=1",)], ids=["plain", "chaos"])
@pytest.mark.parametrize("hosts", [None, pytest.param((1, 1), marks=pytest.mark.hosts)])
def test_handlers_communicate_among_suspended_tasks(oriel, hosts, options):
    handlers = program(oriel, "handlers_among_tasks.c")
    oriel.run(handlers, path="mpi", hosts=hosts, options=options, env=settings(1)).ok()


@pytest.mark.once
def test_workers_start_late_sleep_and_end(oriel):
    result = oriel.run(program(oriel, "threads.c"), pes=1, env=settings(4)).ok()
    assert result.stdout == "4 workers\n"


def test_auto_is_direct_where_that_is_safe(oriel, path):
    env = {**settings(2), "SHMEM_DEBUG": "1"}
    result = oriel.run(program(oriel, "misuse.c"), "none", path=path, env=env).ok()
    assert "tasks: 2 workers, direct communication" in result.stderr


MISTAKES = {
    "before-init": "shmemx_task_nbi: .*shmem_init",
    "after-finalize": "shmemx_task_nbi: .*shmem_finalize",
    "end-without-begin": "shmemx_task_scope_end: the main program has no open scope",
    "task-ends-parents-scope": "shmemx_task_scope_end: this task has no open scope",
    "task-leaves-scope-open": "a task returned with a scope still open",
    "iteration-leaves-scope-open": "a task returned with a scope still open",
    "finalize-in-scope": "shmem_finalize: a task scope is still open",
    "finalize-in-task": "shmem_finalize: called in a task",
    "scope-in-thread": "shmemx_task_scope_begin: only a task, or the thread that called",
    "null-body": "shmemx_task_nbi: body is NULL",
    "null-loop-body": "shmemx_parallel_for_nbi: body is NULL",
    "null-when-body": "shmemx_long_task_nbi_when: body is NULL",
    "null-pinned-body": "shmemx_task_nbi_at: body is NULL",
    "null-await-body": "shmemx_task_nbi_await: body is NULL",
    "null-among-futures": r"shmemx_task_nbi_await: futures\[1\] is NULL",
    "null-future": "shmemx_future_wait: future is NULL",
    "null-promise": "shmemx_promise_satisfy: promise is NULL",
    "satisfied-twice": "shmemx_promise_satisfy: this promise is already satisfied",
    "destroy-awaited": "shmemx_promise_destroy: tasks are waiting for this promise",
    "no-such-worker": "shmemx_task_nbi_at: worker is 2, but this PE has workers 0 to 1",
    "bad-comparison": "shmemx_long_task_nbi_when: cmp is 99",
    "private-word": "shmemx_long_task_nbi_when: ivar .*symmetric",
    "exit-in-task": "exit: the program is exiting with tasks unfinished",
    "exit-before-tasks-end": "exit: the program is exiting with tasks unfinished",
    "bad-pe": "shmem_long_p: pe is 99",
}


def misuse(oriel, *args, **env):
    return oriel.run(program(oriel, "misuse.c"), *args, pes=1, env={**settings(2), **env})


@pytest.mark.once
@pytest.mark.parametrize("mistake", MISTAKES)
def test_mistakes_are_named(oriel, mistake):
    result = misuse(oriel, mistake, 1)
    assert result.status != 0
    assert re.search(f"oriel: .*{MISTAKES[mistake]}", result.stderr), result.stderr


@pytest.mark.once
@pytest.mark.parametrize("worker", [0, 1])
def test_an_overflow_names_the_setting(oriel, worker):
    result = misuse(oriel, "overflow", worker)
    assert result.status != 0
    assert "PE 0: tasks: a task overflowed its stack: raise ORIEL_TASK_STACK" in result.stderr


@pytest.mark.once
def test_the_setting_cures_an_overflow(oriel):
    misuse(oriel, "overflow", ORIEL_TASK_STACK="5m").ok()


@pytest.mark.once
def test_other_faults_are_not_called_overflows(oriel):
    result = misuse(oriel, "wild-pointer", 1)
    assert result.status != 0
    assert "overflow" not in result.stderr


def test_a_task_can_end_the_job(oriel):
    assert misuse(oriel, "global-exit", 1).status == 7


@pytest.mark.once
def test_the_checker_finds_a_promise_that_is_never_satisfied(oriel):
    result = misuse(oriel, "never-satisfied", ORIEL_CHECK="on")
    assert result.status != 0
    assert "all of its tasks are blocked" in result.stderr


@pytest.mark.once
def test_a_long_stall_gets_a_warning(oriel):
    assert (
        "look for a promise that is never satisfied" in misuse(oriel, "satisfied-late").ok().stderr
    )


@pytest.mark.once
def test_a_thread_that_waits_for_the_busy_main_program_gets_a_warning(oriel):
    result = misuse(oriel, "thread-waits", ORIEL_WORKERS="1").ok()
    assert re.search("shmemx_future_wait: .*raise ORIEL_WORKERS", result.stderr), result


def join_threads(oriel, how, **job):
    on_one_core = ("taskset", "-c", min(os.sched_getaffinity(0)))
    return oriel.run(*on_one_core, program(oriel, "joined_thread.c"), how, timeout=120, **job)


@pytest.mark.sanitize
@pytest.mark.tsan
@pytest.mark.parametrize(
    "how", ["task-first", "wait-first", "tests-future", "tests-word", "waits-on-word"]
)
def test_a_pe_with_one_core_runs_the_task_that_a_thread_waits_for(oriel, path, how):
    join_threads(oriel, how, path=path).ok()


@pytest.fixture
def sees_threads(oriel):
    if oriel.platform != "linux":
        pytest.skip("POSIX does not tell whether a thread is blocked")


@pytest.mark.sanitize
@pytest.mark.usefixtures("sees_threads")
@pytest.mark.parametrize("env", [{}, settings(1)], ids=["seen", "chosen"])
def test_a_waiting_thread_stands_in_for_the_only_worker(oriel, path, env):
    join_threads(oriel, "counted", path=path, env=env).ok()


@pytest.mark.once
@pytest.mark.usefixtures("sees_threads")
@pytest.mark.parametrize(
    ("how", "env"), [("pinned", settings(2)), ("counted", settings(1, "offload"))]
)
def test_a_thread_that_needs_the_blocked_main_thread_is_an_error(oriel, how, env):
    result = join_threads(oriel, how, pes=1, env=env)
    assert result.status == 1, result
    assert re.search("shmemx_future_wait: .*only worker 0 can run", result.stderr), result


@pytest.mark.usefixtures("sees_threads")
def test_a_task_that_waits_for_an_exited_pe_is_an_error(oriel, path):
    result = oriel.run(program(oriel, "exited_pe.c"), path=path, env=settings(3), timeout=20)
    assert result.status == 1 and "such as PE 0, wait for ever" in result.stderr, result


@pytest.mark.once
def test_a_thread_may_end_a_tasks_wait_after_a_pe_has_exited(oriel):
    oriel.run(program(oriel, "exited_pe.c"), "thread", env=settings(3), timeout=20).ok()
