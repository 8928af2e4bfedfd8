"""Frames that fit the main thread's stack, in tasks and handlers, under the shell's limits."""

import os
import re
import resource

import pytest

pytestmark = pytest.mark.once

OVERFLOW = "a task overflowed its stack: raise ORIEL_TASK_STACK"
KERNEL = tuple(map(int, re.findall(r"\d+", os.uname().release)[:2]))


def run(oriel, name, limits, *args, pes=1, **env):
    if resource.getrlimit(resource.RLIMIT_STACK)[1] != resource.RLIM_INFINITY:
        pytest.skip("the hard limit on stacks is finite")
    if " -v " in limits and oriel.sanitize:
        pytest.skip("sanitizers do not run under ulimit -v")
    program = oriel.compile(f"ctest/tasks/programs/{name}", "-fno-stack-clash-protection")
    shell = ("-c", f'ulimit {limits} && exec "$@"', "bash")
    return oriel.run("bash", *shell, program, *args, pes=pes, env={"ORIEL_WORKERS": "1", **env})


@pytest.mark.parametrize(
    ("limits", "kib"),
    [
        ("-s 8192", 2000),
        ("-s 8192", 3800),
        ("-s 8192", 8000),
        ("-s 65536", 20000),
        ("-s unlimited", 900000),
        ("-s 8192 -v 4000000", 2000),
        ("-s unlimited -v 4000000", 20000),
    ],
)
def test_a_large_frame_is_caught(oriel, limits, kib):
    result = run(oriel, "large_frame.c", limits, 8, kib)
    if " -v " in limits and "unlimited" in limits and oriel.platform == "posix":
        assert "lower ORIEL_TASK_STACK or ulimit -s" in result.stderr
    else:
        assert OVERFLOW in result.stderr
    assert result.status != 0


def test_the_setting_makes_room_for_a_large_frame(oriel):
    run(oriel, "large_frame.c", "-s 8192", 8, 8000, ORIEL_TASK_STACK="8m").ok()


@pytest.mark.parametrize(("limits", "blocked"), [("-s 8192", 34000), ("-s unlimited", 17000)])
def test_a_large_frame_is_caught_among_many_blocked_tasks(oriel, limits, blocked):
    has_markers = oriel.platform == "linux" and KERNEL >= (6, 13)
    result = run(oriel, "large_frame.c", limits, blocked if has_markers else 17000, 2000)
    assert OVERFLOW in result.stderr


def test_guards_do_not_count_against_the_address_space_limit(oriel):
    if oriel.platform != "linux":
        pytest.skip("only Linux has guards that ulimit -v does not count")
    run(oriel, "large_frame.c", "-s 8192 -v 4000000", 1000, 100).ok()


def test_too_many_stacks_for_the_address_space_limit_get_a_message(oriel):
    result = run(oriel, "large_frame.c", "-s 8192 -v 4000000", 6000, 100)
    assert result.status != 0
    assert re.search("cannot map a task's stack .* ulimit -v", result.stderr), result


@pytest.mark.parametrize(
    ("limits", "kib"),
    [("-s 8192", 8000), ("-s unlimited", 20000), ("-s unlimited -v 4000000", 8000)],
)
@pytest.mark.parametrize("direct", ["on", "off"])
def test_a_handler_on_the_progress_thread_has_room(oriel, limits, kib, direct):
    run(oriel, "large_handler_frame.c", limits, "computing", kib, pes=2, ORIEL_DIRECT=direct).ok()


def test_a_handler_that_overflows_on_a_worker_is_caught(oriel):
    result = run(oriel, "large_handler_frame.c", "-s 8192", "waiting", 2000, ORIEL_PROGRESS="off")
    assert result.status != 0
    assert OVERFLOW in result.stderr
