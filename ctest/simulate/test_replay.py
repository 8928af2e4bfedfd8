"""oshrun --schedule: one seed gives one run, and correct programs stay correct."""

import re
import subprocess
import sys

import pytest

from harness import needs
from harness.correct_programs import EXAMPLES, TOPICS

CONTEST = "ctest/simulate/programs/contest.c"
LESSONS = ["02_put_get", "04_signals", "05_atomics_locks", "07_teams", "12_halo_exchange"]


def lines_of(result):
    assert "oriel:" not in result.ok().stderr, str(result)
    return sorted(result.stdout.splitlines())


def contest(oriel, seed, *args, options=(), flags=(), **where):
    program = oriel.compile(CONTEST, *flags)
    lines = lines_of(
        oriel.run(program, *args, pes=3, options=[f"--schedule={seed}", *options], **where)
    )
    assert len(lines) == 12
    return lines


@pytest.mark.sanitize
def test_each_seed_gives_its_own_run_every_time(oriel):
    runs = [contest(oriel, seed) for seed in (1, 2, 3)]
    assert runs == [contest(oriel, seed) for seed in (1, 2, 3)]
    assert len({tuple(run) for run in runs}) == 3


@pytest.mark.parametrize(
    "how",
    [
        {"options": ["--check"]},
        {"path": "mpi"},
        {"path": "mpi", "simulate_hosts": 2},
        {"simulate_hosts": 3, "options": ["--check"]},
        {"path": "mpi", "env": {"ORIEL_PROGRESS": "off"}},
    ],
    ids=["check", "mpi", "mpi-hosts", "hosts-check", "no-progress-thread"],
)
def test_neither_the_checker_nor_the_route_changes_a_run(oriel, how):
    assert contest(oriel, 7, **how) == contest(oriel, 7)


@pytest.mark.once
def test_instrumented_loads_and_stores_do_not_change_a_run(oriel):
    if oriel.sanitize:
        pytest.skip("oshcc --check cannot be combined with a sanitizer")
    assert contest(oriel, 8, flags=["--check"]) == contest(oriel, 8)


@pytest.mark.once
def test_a_slow_pe_and_a_busy_machine_do_not_change_a_run(oriel):
    with subprocess.Popen(["timeout", "60", sys.executable, "-c", "while True: pass"]) as busy:
        try:
            slow = contest(oriel, 9, 50)
        finally:
            busy.terminate()
    assert slow == contest(oriel, 9)


@pytest.mark.once
def test_a_pe_keeps_its_turn_at_a_breakpoint(oriel):
    needs.tools("gdb")
    program = oriel.compile(CONTEST)
    script = ["break compute", "run", "shell sleep 1.5", "delete", "continue"]
    gdb = ["gdb", "-q", "-nx", "-batch", *(word for line in script for word in ("-ex", line))]
    part = ["-np", 1, program]
    job = ["--schedule=4", *part, ":", "-np", 1, *gdb, "--args", program, 0, ":", *part]
    env = {"ORIEL_TURN_LIMIT": 1000, "DEBUGINFOD_URLS": ""}
    result = oriel.execute(oriel.oshrun, *job, env=env)
    assert re.search(r"Breakpoint 1\S*, compute", result.stdout), str(result)
    assert [line for line in lines_of(result) if line.startswith("PE ")] == contest(oriel, 4)


@pytest.mark.once
def test_a_picked_seed_is_printed_and_repeats_the_run(oriel):
    result = oriel.run(oriel.compile(CONTEST), pes=3, options=["--schedule"]).ok()
    (seed,) = re.findall(r"repeat it with oshrun --schedule=(\d+)", result.stderr)
    assert sorted(result.stdout.splitlines()) == contest(oriel, seed)


@pytest.mark.once
def test_a_profile_does_not_change_a_run(oriel, tmp_path):
    options = ["--schedule=6", "--profile", tmp_path]
    result = oriel.run(oriel.compile(CONTEST), pes=3, options=options).ok()
    assert sorted(result.stdout.splitlines()) == contest(oriel, 6)
    assert (tmp_path / "summary.json").exists()


@pytest.mark.once
@pytest.mark.parametrize(
    ("seed", "options"), [(1, []), (2, ["--check"]), (3, ["--simulate-hosts=2"])], ids=str
)
def test_the_conformance_suite_passes(oriel, seed, options):
    sources = sorted((oriel.root / "ctest/api/programs/suite").glob("*.c"))
    suite = oriel.compile(*sorted(sources, key=lambda source: source.name != "main.c"))
    result = oriel.run(suite, *TOPICS.split(), pes=3, options=[f"--schedule={seed}", *options])
    assert "not exact" not in result.ok().stderr, str(result)


@pytest.mark.once
def test_simulated_hosts_still_look_like_hosts(oriel, tmp_path):
    program = oriel.compile("ctest/simulate/programs/neighbors.c")
    options = ["--schedule=1", "--profile", tmp_path]
    result = oriel.run(program, pes=5, simulate_hosts=2, options=options).ok()
    assert sorted(result.stdout.splitlines()) == lines_of(
        oriel.run(program, pes=5, simulate_hosts=2)
    )
    assert "PE 3 shares memory with 2 PEs, and has pointers to 2" in result.stdout
    assert "5 PEs on 2 hosts" in result.stderr, str(result)


@pytest.mark.sanitize
def test_a_program_may_initialize_again(oriel):
    program = oriel.compile("ctest/api/programs/life_cycle.c", "-pthread")
    lines_of(oriel.run(program, "nest_and_repeat", pes=3, options=["--schedule=1"]))


@pytest.mark.once
@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_passes(oriel, name):
    program = oriel.compile(f"examples/{name}.c", "-fopenmp", "-lm")
    env = {"OMP_NUM_THREADS": 1, "ORIEL_TURN_LIMIT": 500}
    oriel.run(program, *EXAMPLES[name].split(), pes=3, options=["--schedule=4"], env=env).ok()


@pytest.mark.once
def test_a_fortran_program_passes(oriel, tmp_path):
    oshfort = oriel.build / "bin" / "oshfort"
    if not oshfort.exists():
        pytest.skip("this build has no Fortran interface")
    oriel.execute(
        oshfort, oriel.root / "examples/fortran/heat.f90", "-o", "heat", cwd=tmp_path
    ).ok()
    plain = lines_of(oriel.run(tmp_path / "heat"))
    assert plain and plain == lines_of(oriel.run(tmp_path / "heat", options=["--schedule=1"]))


@pytest.mark.once
@pytest.mark.parametrize("lesson", LESSONS)
def test_a_lesson_passes(oriel, lesson):
    program = oriel.compile(f"examples/tutorial/{lesson}.c")
    assert lines_of(oriel.run(program, pes=4, options=["--schedule=2", "--check"]))


@pytest.mark.once
@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--schedule="], "--schedule= needs a seed"),
        (["--schedule=soon"], 'ORIEL_SCHEDULE is "soon", but it takes a seed'),
        (["--schedule=-1"], 'ORIEL_SCHEDULE is "-1", but it takes a seed'),
        (["--schedule=1", "--chaos"], "leave out --chaos"),
        (["--explore", "0"], "--explore is '0', but it takes the number of schedules"),
        (["--explore=many"], "--explore is 'many', but it takes the number of schedules"),
        (["--explore=2", "--schedule=1"], "--explore chooses the seeds, so leave out --schedule"),
        (["--explore=2", "--chaos"], "--explore chooses the seeds, so leave out --chaos"),
        (["--explore=2", "--chaos-runs=2"], "leave out --chaos-runs"),
        (["--chaos-runs=2", "--schedule"], "--chaos-runs chooses the seeds"),
    ],
    ids=lambda value: " ".join(value) if isinstance(value, list) else "",
)
def test_a_bad_option_gets_a_clear_error(oriel, options, message):
    result = oriel.run(oriel.compile(CONTEST), options=options)
    assert result.status != 0 and message in result.stderr and not result.stdout, str(result)


@pytest.mark.once
@pytest.mark.hosts
def test_real_hosts_are_refused(oriel):
    result = oriel.run(oriel.compile(CONTEST), hosts=(1, 1), options=["--schedule=1"])
    assert result.status != 0 and "needs all PEs on one machine" in result.stderr, str(result)
