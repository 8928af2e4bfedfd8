"""The numbers in a profile, against programs whose calls are known."""

import sys
from collections import Counter
from itertools import pairwise

import pytest
from profiles import PROGRAMS, Profile, profile_of

from harness import needs

# The calls and bytes of programs/known.c, over its 4 PEs.
KNOWN_ROUTINES = {
    "shmem_long_put": (10, 8000),
    "shmem_putmem_nbi": (4, 12),
    "shmem_putmem": (4, 0),
    "shmem_iput32": (4, 80),
    "shmem_long_ibput": (4, 192),
    "shmem_put128_signal": (4, 256),
    "shmem_ctx_long_p": (1, 8),
    "shmem_long_get": (4, 512),
    "shmem_long_g": (4, 32),
    "shmem_int_atomic_fetch_inc": (40, 160),
    "shmem_signal_add": (4, 32),
    "shmem_long_broadcast": (2, 80),
    "shmem_long_sum_reduce": (4, 192),
    "shmem_long_sum_inscan": (4, 48),
    "shmem_fcollect32": (2, 40),
    "shmem_quiet": (4, 0),
    "shmem_signal_wait_until": (4, 0),
    "shmem_set_lock": (4, 0),
    "shmem_clear_lock": (4, 0),
    "shmem_team_split_strided": (4, 0),
    "shmem_team_create_ctx": (2, 0),
    "shmem_ctx_destroy": (2, 0),
    "shmem_team_destroy": (2, 0),
    "shmem_barrier_all": (8, 0),
    "shmem_finalize": (4, 0),
}
KNOWN_TRAFFIC = {
    ("put", "messages"): [[0, 4, 0, 2], [2, 0, 5, 1], [0, 2, 0, 6], [7, 0, 2, 0]],
    ("put", "bytes"): [[0, 932, 0, 3], [3, 0, 1732, 8], [0, 3, 0, 2532], [3332, 0, 3, 0]],
    ("get", "messages"): [[1, 0, 0, 1], [1, 1, 0, 0], [0, 1, 1, 0], [0, 0, 1, 1]],
    ("get", "bytes"): [[8, 0, 0, 128], [128, 8, 0, 0], [0, 128, 8, 0], [0, 0, 128, 8]],
    ("atomic", "messages"): [[10, 1, 0, 0], [10, 0, 1, 0], [10, 0, 0, 1], [11, 0, 0, 0]],
    ("atomic", "bytes"): [[40, 8, 0, 0], [40, 0, 8, 0], [40, 0, 0, 8], [48, 0, 0, 0]],
    ("collective", "messages"): [[0, 2, 3, 2], [1, 0, 2, 2], [2, 1, 0, 2], [1, 2, 1, 0]],
    ("collective", "bytes"): [[0, 24, 44, 24], [16, 0, 24, 24], [36, 16, 0, 24], [16, 96, 16, 0]],
}
KNOWN_PUT_SIZES = {0: (4, 0), 4: (4, 12), 8: (1, 8), 32: (4, 80), 64: (8, 448), 1024: (10, 8000)}


def expect_known_counts(profile):
    summary = profile.summary
    assert (summary["format_version"], summary["n_pes"], summary["complete"]) == (1, 4, True)
    routines = {name: (r["calls"], r["bytes"]) for name, r in summary["routines"].items()}
    assert routines == KNOWN_ROUTINES
    assert [pe["routines"]["shmem_long_put"]["calls"] for pe in summary["pes"]] == [1, 2, 3, 4]
    assert {key: profile.matrix(*key) for key in KNOWN_TRAFFIC} == KNOWN_TRAFFIC
    sizes = {s["up_to_bytes"]: (s["messages"], s["bytes"]) for s in summary["sizes"]["put"]}
    assert sizes == KNOWN_PUT_SIZES
    traced = Counter(event["name"] for event in profile.events("X"))
    assert traced == {name: calls for name, (calls, _) in KNOWN_ROUTINES.items()}
    assert summary["trace"]["dropped"] == 0
    assert "dropped" not in profile.printed
    assert profile.printed.count("oriel: profile of ") == 1


def expect_calls_in_sequence(profile):
    spans = sorted(
        (event["tid"], round(event["ts"] * 1000), round(event["dur"] * 1000))
        for event in profile.events("X")
    )
    for (track, begin, duration), (next_track, next_begin, _) in pairwise(spans):
        assert track != next_track or begin + duration <= next_begin


@pytest.mark.sanitize
def test_counts_are_exact(oriel, path, tmp_path):
    profile = profile_of(oriel, tmp_path, oriel.compile(PROGRAMS / "known.c"), pes=4, path=path)
    expect_known_counts(profile)
    expect_calls_in_sequence(profile)
    (put,) = (event for event in profile.events("X") if event["name"] == "shmem_ctx_long_p")
    assert (put["pid"], put["args"]) == (2, {"pe": 3, "bytes": 8})


@pytest.mark.once
def test_counts_are_the_same_without_the_wrappers(oriel, path, tmp_path):
    """A program that wraps shmem_init itself is recorded as one is that loads liboriel late."""
    program = oriel.compile(PROGRAMS / "known.c", "-Dshmem_init=pshmem_init")
    profile = profile_of(oriel, tmp_path, program, pes=4, path=path)
    expect_known_counts(profile)
    expect_calls_in_sequence(profile)


@pytest.mark.once
def test_calls_by_name_from_python_are_counted_under_mpiexec(oriel, tmp_path):
    if oriel.sanitize:
        pytest.skip("Python has no sanitizer runtime")
    script = """if True:
        import ctypes, sys
        shmem = ctypes.CDLL(sys.argv[1])
        shmem.shmem_init()
        shmem.shmem_malloc.restype = ctypes.c_void_p
        word = ctypes.c_void_p(shmem.shmem_malloc(ctypes.c_size_t(4)))
        shmem.shmemx_region_begin(b"puts")
        for level in (1, 0, 1):
            shmem.shmem_pcontrol(level)
            shmem.shmem_int_p(word, 1, 1 - shmem.shmem_my_pe())
        shmem.shmemx_region_end()
        shmem.shmem_finalize()
    """
    command = [sys.executable, "-c", script, oriel.build / "lib" / "liboriel.so"]
    env = {"ORIEL_PROFILE": tmp_path, "OMPI_MCA_rmaps_base_oversubscribe": 1}
    oriel.execute(oriel.mpiexec, "-n", 2, *command, env=env).ok()
    profile = Profile(tmp_path)
    assert profile.matrix("put", "bytes") == [[0, 8], [8, 0]]
    assert "puts" in [region["name"] for region in profile.summary["pes"][0]["regions"]]


@pytest.mark.hosts
def test_counts_are_exact_across_hosts_that_share_no_folder(oriel, tmp_path):
    """Each test host has a /dev/shm of its own, so only PE 0's host can see this folder."""
    script = '"$0" && { [ ! -d "$ORIEL_PROFILE" ] || cp -r "$ORIEL_PROFILE" "$1/$(hostname).$$"; }'
    command = ["sh", "-c", script, oriel.compile(PROGRAMS / "known.c"), tmp_path]
    result = oriel.run(*command, hosts=(2, 2), options=["--profile", "/dev/shm/profile"]).ok()
    assert [copy.stem for copy in tmp_path.iterdir()] == ["node1", "node1"]
    profile = Profile(next(tmp_path.iterdir()), result.stderr)
    expect_known_counts(profile)
    assert [pe["host"] for pe in profile.summary["pes"]] == ["node1", "node1", "node2", "node2"]


@pytest.mark.once
@pytest.mark.tsan
def test_each_thread_has_a_track_and_none_loses_a_count(oriel, tmp_path):
    profile = profile_of(oriel, tmp_path, oriel.compile(PROGRAMS / "threads.c", "-pthread"))
    assert profile.matrix("put", "messages") == [[0, 3000], [3000, 0]]
    assert profile.matrix("atomic", "messages") == [[0, 600], [600, 0]]
    names = {e["tid"]: e["args"]["name"] for e in profile.events("M") if e["name"] == "thread_name"}
    expected = {
        f"PE {pe} thread {thread}": 600 if thread else 2 for pe in range(2) for thread in range(7)
    }
    assert Counter(names[event["tid"]] for event in profile.events("X")) == expected
    expect_calls_in_sequence(profile)


@pytest.mark.once
def test_a_full_trace_says_so_and_counts_go_on(oriel, scenarios, tmp_path):
    profile = profile_of(oriel, tmp_path, scenarios, "puts", env={"ORIEL_PROFILE_EVENTS": 30})
    assert profile.calls("shmem_long_p") == 200
    assert len(profile.events("X")) == 60
    assert profile.summary["trace"] == {"events": 60, "dropped": 142, "limit_per_pe": 30}
    assert profile.trace["otherData"]["dropped_events"] == 142
    assert [event["args"] for event in profile.events("i")] == [{"dropped": 71}] * 2
    assert "dropped 142 of 202 events" in profile.printed


@pytest.mark.once
def test_waiting_goes_to_the_pe_and_the_kind_that_waited(oriel, scenarios, tmp_path):
    profile = profile_of(oriel, tmp_path, scenarios, "late")
    late, waiter = profile.summary["pes"]
    slept = 4 * 60_000_000
    assert late["waiting_ns"] <= late["profiled_ns"] - slept * 0.99
    assert waiter["waiting_ns"] <= waiter["profiled_ns"]
    assert all(waited > 0 for waited in waiter["waiting_ns_by_kind"].values())
    for pe in (late, waiter):
        assert sum(pe["waiting_ns_by_kind"].values()) == pe["waiting_ns"]
        assert sum(pe["timeline"]["waiting_ns"]) == pytest.approx(pe["waiting_ns"], abs=1000)
    in_lock = waiter["routines"]["shmem_set_lock"]["time_ns"]
    assert waiter["waiting_ns_by_kind"]["lock"] == pytest.approx(in_lock, rel=0.01)
    assert "least on PE 0" in profile.printed


@pytest.mark.once
@pytest.mark.parametrize("mode", ["direct", "offload"])
def test_tasks_are_counted_and_their_work_is_not_waiting(oriel, tmp_path, mode):
    if not (oriel.build / "lib" / "liboriel_tasks.so").exists():
        needs.unavailable("this build has no task library")
    env = {"ORIEL_WORKERS": 2, "ORIEL_TASK_COMM": mode}
    profile = profile_of(oriel, tmp_path, oriel.compile(PROGRAMS / "tasks.c"), pes=1, env=env)
    assert profile.calls("shmem_int_wait_until") == 50
    assert profile.matrix("atomic", "messages") == [[100]]
    assert len(profile.events("Xb")) == 152
    ids = [sorted(event["id2"]["local"] for event in profile.events(phase)) for phase in "be"]
    assert ids[0] == ids[1] == sorted(set(ids[0]))
    assert len(ids[0]) >= 48
    expect_calls_in_sequence(profile)
    (pe,) = profile.summary["pes"]
    assert pe["waiting_ns"] <= pe["profiled_ns"] - 99_000_000
