"""The checker on correct programs, on both paths, with both compilers, and across hosts."""

import shutil

import pytest
from corpus_cases import CORPUS, Case, case, expect_silence, without_pointer_gap

from harness import needs

PROGRAMS = CORPUS.parent / "programs"
CHECK = ["--check"]


def instrumented(oriel):
    return [] if oriel.sanitize else CHECK


def compile_with_clang(oriel, source, program, *flags):
    needs.tools("clang")
    if oriel.sanitize:
        pytest.skip("oshcc --check cannot be combined with a sanitizer")
    include = f"-I{oriel.root / 'ctest' / 'support'}"
    command = [oriel.oshcc, "--check", "-O2", "-Werror", include, *flags, source, "-o", program]
    oriel.execute(*command, env={"OSHCC_CC": "clang"}).ok()
    return program


@pytest.mark.one_host
@pytest.mark.sanitize
def test_correct_patterns_raise_no_report(oriel, path):
    program = oriel.compile(PROGRAMS / "correct_patterns.c", "-fopenmp", *instrumented(oriel))
    rounds, pes = (30000, 3) if path == "direct" else (50, 2)
    result = oriel.run(program, rounds, pes=pes, path=path, options=CHECK).ok()
    said = result.stderr if instrumented(oriel) else without_pointer_gap(result.stderr)
    if "clang" in oriel.cc and instrumented(oriel):  # the checker follows GCC's OpenMP alone
        assert said.count("\n") == 2 and "threading constructs" in said, str(result)
    else:
        assert "oriel:" not in said, str(result)


@pytest.mark.once
def test_correct_patterns_raise_no_report_without_instrumentation(oriel):
    program = oriel.compile(PROGRAMS / "correct_patterns.c", "-fopenmp")
    result = oriel.run(program, 50, pes=4, options=CHECK).ok()
    assert "oriel:" not in without_pointer_gap(result.stderr), str(result)


@pytest.mark.once
@pytest.mark.parametrize("seed", [1, 2, 3])
def test_random_script_is_reported_only_with_a_careless_step(oriel, seed):
    program = oriel.compile(PROGRAMS / "random_handoffs.c")
    expect_silence(oriel.run(program, seed, -1, pes=4, options=CHECK))
    careless = oriel.run(program, seed, 40 * seed, pes=4, options=CHECK)
    assert careless.status != 0 and "copy of `buffer[" in careless.stderr, str(careless)


@pytest.mark.once
def test_slow_thread_is_no_deadlock(oriel):
    program = oriel.compile(PROGRAMS / "slow_but_alive.c", "-pthread")
    expect_silence(oriel.run(program, pes=3, options=CHECK))


@pytest.mark.once
@pytest.mark.sanitize
def test_whole_heap_stays_usable(oriel):
    program = oriel.compile(PROGRAMS / "full_heap.c")
    expect_silence(oriel.run(program, options=CHECK, env={"SHMEM_SYMMETRIC_SIZE": "1m"}))


def test_mpi_orders_complete_operations_only(oriel):
    program = oriel.compile(PROGRAMS / "ordered_by_mpi.c")
    expect_silence(oriel.run(program, "quiet", options=CHECK))
    unfinished = oriel.run(program, options=CHECK)
    assert unfinished.status != 0 and "copy of `data`" in unfinished.stderr, str(unfinished)


@pytest.mark.sanitize
@pytest.mark.parametrize(
    "name", ["race_flag_without_fence", "mismatch_malloc_size", "deadlock_barrier_inside_lock"]
)
def test_mpi_path_is_checked(oriel, name):
    wrong = case(name)
    wrong.expect_report(oriel.run(wrong.compile(oriel), path="mpi", options=CHECK, timeout=20))


@pytest.mark.hosts
@pytest.mark.parametrize("name", ["mismatch_skipped_barrier", "misuse_use_after_free"])
def test_misuse_and_collectives_are_checked_across_hosts(oriel, name):
    wrong = case(name)
    result = oriel.run(wrong.compile(oriel), hosts=(1, wrong.pes - 1), options=CHECK, timeout=30)
    wrong.expect_report(result)


@pytest.mark.once
@pytest.mark.parametrize("name", ["load_by_memcpy", "store_of_struct", "load_of_unfinished_get"])
def test_clang_instruments_too(oriel, name, tmp_path):
    wrong = case(name)
    program = compile_with_clang(oriel, wrong.source, tmp_path / name)
    wrong.expect_report(oriel.run(program, options=CHECK))


@pytest.mark.once
def test_clang_and_its_openmp_raise_no_report(oriel, tmp_path):
    source = PROGRAMS / "correct_patterns.c"
    program = compile_with_clang(oriel, source, tmp_path / "patterns", "-fopenmp")
    result = oriel.run(program, 50, options=CHECK, env={"KMP_BLOCKTIME": 0}).ok()
    assert result.stderr.count("oriel:") == 1, str(result)
    assert "threading constructs that the checker does not follow" in result.stderr, str(result)


@pytest.mark.once
def test_cxx_names_and_lines_are_the_programs_own(oriel):
    wrong = Case(PROGRAMS / "names.cpp")
    wrong.says, wrong.flags = ["`field::values["], CHECK
    wrong.expect_report(oriel.run(wrong.compile(oriel), options=CHECK))


@pytest.mark.once
def test_instrumented_program_is_checked_unless_turned_off(oriel):
    wrong = case("load_before_barrier")
    wrong.expect_report(oriel.run(wrong.compile(oriel)))
    expect_silence(oriel.run(wrong.compile(oriel), env={"ORIEL_CHECK": "off"}))


@pytest.mark.once
def test_lines_survive_the_profiler_and_an_odd_path(oriel, tmp_path):
    wrong = case("race_get_after_put")
    program = shutil.copy(wrong.compile(oriel), tmp_path / "my $(program); x")
    wrong.expect_report(oriel.run(program, options=[*CHECK, "--profile", tmp_path / "profile"]))


@pytest.mark.once
def test_report_without_debug_information_says_what_to_do(oriel):
    result = oriel.run(oriel.compile(case("race_get_after_put").source, "-g0"), options=CHECK)
    assert result.status != 0, str(result)
    assert "`value`" in result.stderr and "compile with -g" in result.stderr, str(result)
