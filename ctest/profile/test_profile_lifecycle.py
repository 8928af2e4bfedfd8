"""Each way in which a program can start and end the library leaves a profile."""

import pytest
from profiles import profile_of


def test_nested_and_repeated_init_add_up(oriel, scenarios, tmp_path):
    profile = profile_of(oriel, tmp_path, scenarios, "nested")
    assert (profile.calls("shmem_long_p"), profile.calls("shmem_finalize")) == (44, 8)
    assert profile.printed.count("oriel: profile of ") == 2


@pytest.mark.once
@pytest.mark.parametrize("scenario", ["start_pes", "no-finalize"])
def test_a_program_that_never_finalizes(oriel, scenarios, tmp_path, scenario):
    profile = profile_of(oriel, tmp_path, scenarios, scenario)
    assert profile.matrix("put", "messages") == [[0, 3], [3, 0]]
    assert (profile.summary["ended_by"], profile.summary["complete"]) == ("exit", True)
    assert "warning" not in profile.printed


@pytest.mark.parametrize("scenario", ["one-exits", "all-exit"])
def test_global_exit_keeps_its_status_and_every_pe(oriel, scenarios, path, tmp_path, scenario):
    profile = profile_of(oriel, tmp_path, scenarios, scenario, pes=3, path=path, status=7)
    assert profile.summary["ended_by"] == "shmem_global_exit"
    assert profile.matrix("put", "messages") == [[0, 5, 0], [0, 0, 5], [5, 0, 0]]
    assert profile.printed.count("oriel: profile of ") == 1


@pytest.mark.once
@pytest.mark.parametrize(("asleep", "covered"), [(0, [1]), (2, [0, 1])])
def test_global_exit_says_which_pes_it_could_not_reach(oriel, scenarios, tmp_path, asleep, covered):
    profile = profile_of(oriel, tmp_path, scenarios, "one-exits", asleep, pes=3, status=7)
    assert [pe["pe"] for pe in profile.summary["pes"]] == covered
    assert not profile.summary["complete"]
    assert f"covers {len(covered)} of its 3 PEs" in profile.printed


@pytest.mark.once
def test_the_whole_heap_is_still_the_programs(oriel, scenarios, tmp_path):
    env = {"SHMEM_SYMMETRIC_SIZE": 1 << 20}
    assert profile_of(oriel, tmp_path, scenarios, "whole-heap", env=env).calls("shmem_malloc") == 2
