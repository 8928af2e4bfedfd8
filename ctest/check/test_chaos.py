"""Chaos turns missing order into wrong answers, repeatably, and leaves correct programs alone."""

import re
import shutil
import signal
from statistics import mode

import pytest
from corpus_cases import CORPUS, Case, case

PROGRAMS = CORPUS.parent / "programs"
SHOWN = [each for each in map(Case, sorted(CORPUS.glob("*.c"))) if each.shows_under_chaos]
UNCHECKED = {"ORIEL_CHECK": "off"}


@pytest.mark.once
@pytest.mark.parametrize("wrong", SHOWN, ids=lambda wrong: wrong.source.stem)
def test_bug_gives_a_wrong_answer(oriel, wrong):
    program = wrong.compile(oriel)
    results = (
        oriel.run(program, pes=wrong.pes, options=[f"--chaos={seed}"], env=UNCHECKED)
        for seed in range(1, 6)
    )
    assert any(result.status != 0 and ": expected " in result.stderr for result in results)


@pytest.mark.sanitize
def test_correct_patterns_pass(oriel, path):
    program = oriel.compile(PROGRAMS / "correct_patterns.c", "-fopenmp")
    oriel.run(program, 20, pes=2, path=path, options=["--chaos=1"]).ok()


@pytest.mark.once
def test_random_script_passes_with_the_checker_too(oriel):
    program = oriel.compile(PROGRAMS / "random_handoffs.c")
    oriel.run(program, 4, -1, pes=3, options=["--chaos=1", "--check"]).ok()


@pytest.mark.once
def test_printed_seed_repeats_the_choices(oriel):
    program = oriel.compile(PROGRAMS / "last_writers.c")
    first = oriel.run(program, options=["--chaos"]).ok()
    (seed,) = re.findall(r"chaos seed (\d+)", first.stderr)
    assert oriel.run(program, options=[f"--chaos={seed}"]).ok().stdout == first.stdout
    outcomes = {oriel.run(program, options=[f"--chaos={n}"]).ok().stdout for n in (1, 2)}
    assert len(outcomes) == 2


@pytest.mark.once
def test_seed_fixes_who_wins_a_lock(oriel):
    """Timing can only be made likely, so the usual order of each seed counts."""
    program = oriel.compile(PROGRAMS / "lock_winners.c")

    def usual_order(seed):
        return mode(oriel.run(program, options=[f"--chaos={seed}"]).ok().stdout for _ in range(3))

    assert [usual_order(seed) for seed in (2, 3)] == ["1221\n", "2121\n"]


@pytest.mark.once
def test_many_seeds_stop_at_a_failure_that_the_printed_command_repeats(oriel, tmp_path):
    program = shutil.copy(case("race_flag_without_fence").compile(oriel), tmp_path / "a $(b) c")
    result = oriel.run(program, options=["--chaos-runs", 9])
    # A PE calls _Exit(1). MPICH's launcher may add the signal by which it ends the other PE.
    assert result.status in ((1, 1 | signal.SIGKILL) if oriel.mpi == "mpich" else (1,)), str(result)
    replay = result.stderr.splitlines()[-1].strip()
    assert re.fullmatch(r"oshrun --chaos=(\d|off) -np 2 /.*", replay), str(result)
    shown = oriel.execute("bash", "-c", f"oshrun() {{ printf '%s\\n' \"$@\"; }}; {replay}").ok()
    assert shown.stdout.splitlines()[1:] == ["-np", "2", str(program)]


@pytest.mark.once
def test_many_seeds_compare_the_output_for_the_same_input(oriel):
    script = 'read -r word; "$0" >/dev/null; echo "$word"; echo "seed $ORIEL_CHAOS"'
    ring = oriel.compile("ctest/commands/programs/ring.c")

    def series(*options):
        command = [oriel.oshrun, "-np", 1, "--chaos-runs=2", *options, "sh", "-c", script, ring]
        return oriel.execute(*command, stdin="input\n")

    differs = series("--error-exitcode", 42)
    assert differs.status == 42 and "-seed off\n+seed 1\n" in differs.stderr, str(differs)
    assert series("--ignore-output", "^seed").ok().stdout == "input\nseed off\n"
