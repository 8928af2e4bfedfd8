"""Where contexts are placed, as SHMEM_DEBUG shows it. The allocator's logic has unit tests."""

import os
import re

import pytest

pytestmark = pytest.mark.once
PLACED = re.compile(r"placed on window (\d+) \((\w+), \d+ contexts?\); \d+ of (\d+) windows free")


def debug_lines(oriel, steps, **settings):
    program = oriel.compile("ctest/threads/programs/placement.c", "-pthread")
    environment = {"SHMEM_DEBUG": "1", **settings}
    result = oriel.run(program, *steps.split(), path="mpi", env=environment).ok()
    return PLACED.findall(result.stderr)


def placements(oriel, steps, pool, **settings):
    """The window of each context in turn, with a p if it is private."""
    lines = debug_lines(oriel, steps, ORIEL_CTX_WINDOWS=str(pool), **settings)
    assert {int(windows) for *_, windows in lines} == {pool + 1}
    return " ".join(window + "p" * (state == "private") for window, state, _ in lines)


def test_contexts_get_their_own_windows_and_then_the_least_used(oriel):
    assert placements(oriel, "shared " * 6 + "4 shared 0 3 shared", pool=2) == "1 2 0 1 2 0 2 1"


def test_round_robin_ignores_the_load(oriel):
    steps = "shared " * 6 + "4 shared shared"
    assert placements(oriel, steps, pool=2, ORIEL_CTX_POLICY="Round-Robin") == "1 2 0 1 2 0 1 2"


def test_random_uses_every_window_in_no_rotation(oriel):
    windows = placements(oriel, "shared " * 40, pool=2, ORIEL_CTX_POLICY="random").split()[2:]
    assert set(windows) == {"0", "1", "2"}
    assert windows[:-3] != windows[3:]


def test_threshold_fills_a_window_before_taking_the_next(oriel):
    assert placements(oriel, "shared " * 6, pool=3, ORIEL_CTX_THRESHOLD="3") == "0 0 1 1 1 2"


def test_each_thread_has_one_private_window_while_any_is_free(oriel):
    steps = "private elsewhere private elsewhere shared 0 2 elsewhere"
    assert placements(oriel, steps, pool=2) == "1p 2p 1p 0 0 1p"


def test_private_windows_can_be_turned_off(oriel):
    assert placements(oriel, "private private private", pool=2, ORIEL_CTX_PRIVATE="off") == "1 2 0"


def test_empty_pool_leaves_the_heap_window(oriel):
    assert placements(oriel, "shared private", pool=0) == "0 0"


def test_num_contexts_sets_windows_aside_until_the_team_ends(oriel):
    steps = "shared shared shared reserved reserved disband shared shared"
    assert placements(oriel, steps, pool=3, TEAM_CONTEXTS="2") == "1 0 1 2 3 2 3"


def test_pool_is_partitioned_among_the_pes_of_a_host(oriel):
    [(_, _, windows)] = debug_lines(oriel, "shared")
    cores_of_a_pe = len(os.sched_getaffinity(0)) // 2
    assert int(windows) - 1 == min(max(2 * cores_of_a_pe, 4), 32)
