"""Races among threads and tasks, through MPI, after a long history, and between hosts."""

import pytest
from corpus_cases import CORPUS, case, expect_silence, expect_verdicts, marked_lines

PROGRAMS = CORPUS.parent / "programs"
CHECK = ["--check"]
APART = ["--simulate-hosts", "2"]


def instrument(oriel, name, *flags):
    if oriel.sanitize:
        pytest.skip("oshcc --check cannot be combined with a sanitizer")
    return oriel.compile(PROGRAMS / name, "--check", "-pthread", *flags)


@pytest.mark.once
@pytest.mark.parametrize("options", [[], APART], ids=["one_host", "apart"])
@pytest.mark.parametrize(
    ("name", "flags"), [("openmp_races.c", ["-fopenmp"]), ("thread_races.cpp", [])]
)
def test_threads_have_their_own_clocks(oriel, name, flags, options):
    expect_verdicts(oriel, PROGRAMS / name, instrument(oriel, name, *flags), options)


@pytest.mark.once
@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_threads_that_share_correctly_get_no_report(oriel, level):
    program = instrument(oriel, "correct_threads.cpp", "-fopenmp", level)
    expect_silence(oriel.run(program, options=["--strict"], env={"OMP_WAIT_POLICY": "passive"}))


@pytest.mark.once
@pytest.mark.parametrize("options", [[], APART], ids=["one_host", "apart"])
def test_messages_that_were_overwritten_without_a_race_get_a_warning(oriel, options):
    source, strict = PROGRAMS / "lost_messages.c", ["--strict", *options]
    program = instrument(oriel, source.name)
    result = oriel.run(program, options=strict)
    assert result.status == 1 and "had overwritten `items[0]`" in result.stderr, str(result)
    for word in ("put", "read"):
        assert f"{source.name}:{marked_lines(source, word)[0]}" in result.stderr, str(result)
    for cure in ("slots", "acknowledged"):
        expect_silence(oriel.run(program, cure, options=strict))


@pytest.mark.once
@pytest.mark.parametrize("workers", [1, 3])
def test_tasks_have_their_own_clocks(oriel, workers):
    program = instrument(oriel, "task_races.c")
    expect_verdicts(oriel, PROGRAMS / "task_races.c", program, env={"ORIEL_WORKERS": workers})


@pytest.mark.parametrize("options", [[], APART], ids=["one_host", "apart"])
def test_mpi_orders_what_it_connects(oriel, options):
    expect_verdicts(oriel, PROGRAMS / "mpi_races.c", instrument(oriel, "mpi_races.c"), options)


@pytest.mark.once
@pytest.mark.parametrize("options", [[], APART], ids=["one_host", "apart"])
def test_active_messages_order_what_they_connect(oriel, options):
    source = PROGRAMS / "message_races.c"
    program = instrument(oriel, source.name)
    expect_verdicts(oriel, source, program, options, gaps=["a PE's threads or handlers"])


@pytest.mark.once
def test_mpi_that_is_not_followed_is_named(oriel):
    program = oriel.compile(PROGRAMS / "mpi_races.c", "-DUNFOLLOWED")
    result = oriel.run(program, "fixed", options=CHECK).ok()
    assert "calls MPI routines whose order" in result.stderr, str(result)


@pytest.mark.once
def test_long_history_and_shmem_ptr_hide_nothing(oriel):
    expect_verdicts(oriel, PROGRAMS / "lasting_races.c", instrument(oriel, "lasting_races.c"))


@pytest.mark.once
def test_check_when_linking_only_is_named(oriel, tmp_path):
    if oriel.sanitize:
        pytest.skip("oshcc --check cannot be combined with a sanitizer")
    wrong, compiled, program = case("race_get_after_put"), tmp_path / "a.o", tmp_path / "a"
    include = f"-I{oriel.root / 'ctest' / 'support'}"
    oriel.execute(oriel.oshcc, "-g", include, "-c", wrong.source, "-o", compiled).ok()
    oriel.execute(oriel.oshcc, "--check", compiled, "-o", program).ok()
    wrong.expect_report(oriel.run(program))
    result = oriel.run(program, "fixed").ok()
    assert "when linking, but not when compiling" in result.stderr, str(result)


@pytest.mark.once
@pytest.mark.parametrize(
    "name",
    [
        "race_atomic_and_get",
        "race_different_locks",
        "race_loop_overwrites",
        "race_pe_quiet_wrong_pe",
        "race_signal_covers_own_data",
        "race_wait_type",
        "store_to_unfinished_source",
    ],
)
def test_simulated_hosts_get_the_same_verdicts(oriel, name):
    wrong = case(name)
    program, options = wrong.compile(oriel), [*CHECK, *APART]
    wrong.expect_report(oriel.run(program, pes=wrong.pes, options=options))
    expect_silence(oriel.run(program, "fixed", pes=wrong.pes, options=options))


@pytest.mark.hosts
@pytest.mark.parametrize("name", ["race_flag_without_fence", "race_two_writers"])
def test_real_hosts_get_the_same_verdicts(oriel, name):
    wrong = case(name)
    program, hosts = wrong.compile(oriel), (1, wrong.pes - 1)
    wrong.expect_report(oriel.run(program, hosts=hosts, options=CHECK))
    expect_silence(oriel.run(program, "fixed", hosts=hosts, options=CHECK))
