"""The split of the time, against a program that knows how long it slept in each call."""

import pytest
from profiles import PROGRAMS, Profile, profile_of

PARTS = {
    "compute": "computing_ns",
    "get": "communicating_ns",
    "atomic": "communicating_ns",
    "quiet": "communicating_ns",
    "wait": "waiting_ns",
}


def test_each_phase_goes_to_its_part_in_the_summary_and_on_the_timeline(oriel, tmp_path):
    program = oriel.compile(PROGRAMS / "phases.c")
    env = {"ORIEL_AGGREGATE": "on"}  # so that each get is a round trip, on any MPI
    result = oriel.run(program, simulate_hosts=2, env=env, options=["--profile", tmp_path]).ok()
    slept = {name: int(ns) for name, ns in map(str.split, result.stdout.splitlines())}
    pe = Profile(tmp_path).summary["pes"][0]
    regions = {region["name"]: region for region in pe["regions"]}
    timeline = pe["timeline"]
    for name, part in PARTS.items():
        region = regions[name]
        # The profiler converts ticks to nanoseconds, which is not exact.
        assert region[part] > 0.9 * slept[name] > 0, name
        assert region[part] <= region["profiled_ns"]
        first, last = (region[end] // timeline["slice_ns"] for end in ("begin_ns", "end_ns"))
        for other in {"communicating_ns", "waiting_ns"} - {part}:
            assert not any(timeline[other][first + 1 : last]), name
    for part in set(PARTS.values()):
        assert sum(region[part] for region in pe["regions"]) == pe[part]
    assert sum(pe[part] for part in set(PARTS.values())) == pe["profiled_ns"]
    assert sum(timeline["communicating_ns"]) == pytest.approx(pe["communicating_ns"], rel=0.01)


@pytest.mark.once
def test_a_long_run_is_sampled_with_exact_counts_and_no_larger_a_report(oriel, tmp_path):
    program = oriel.compile(PROGRAMS / "phases.c")
    short, long = (
        profile_of(oriel, tmp_path / str(calls), program, calls, pes=1)
        for calls in (1000, 2_000_000)
    )
    assert (short.calls("shmem_putmem"), long.calls("shmem_putmem")) == (1000, 2_000_000)
    assert short.summary["untimed_calls"] == 0
    assert long.summary["untimed_calls"] > 1_900_000
    assert ("are sampled" in short.printed, "are sampled" in long.printed) == (False, True)
    # No processor copies 4 KiB in 5 ns, so this fails if the samples are not scaled up.
    assert long.summary["pes"][0]["communicating_ns"] > 5 * 2_000_000
    sizes = [(profile.folder / "report.html").stat().st_size for profile in (short, long)]
    assert sizes[1] < sizes[0] + 5000
