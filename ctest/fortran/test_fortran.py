"""The Fortran interface, oshfort, and what the tools say of Fortran programs."""

import json
import re
import shlex
from pathlib import Path

import fortran_calls
import pytest

PROGRAMS = Path(__file__).with_name("programs")
SCENARIOS = PROGRAMS / "scenarios.f90"
# The synopses of OpenSHMEM 1.4, and the deprecated routines that it only mentions.
STANDARD = set(Path(__file__).with_name("routines_1_4.txt").read_text().split())
OPERATORS = ("and", "or", "xor", "max", "min", "sum", "prod")
# From Cray's test suite and Open MPI's manual, and Oriel's own for the profiler.
EXTRAS = {
    *(f"shmem_int2_{op}_to_all" for op in OPERATORS),
    *(f"shmem_{kind}_xor_to_all" for kind in ("real8", "comp4", "comp8")),
    *(f"shmem_{stem}" for stem in ("get", "cswap", "fadd", "finc", "clear_cache_line_inv")),
    *("shmem_pcontrol", "shmemx_region_begin", "shmemx_region_end", "shmemx_wtime"),
}
STRICT = ("-g", "-Wall", "-Werror")


@pytest.fixture(scope="module")
def typed(build, tmp_path_factory):
    source = tmp_path_factory.mktemp("typed") / "typed.f90"
    source.write_text(fortran_calls.program())
    return build(source)


def fortran_names(oriel, binary, *options):
    listing = oriel.execute("nm", "--portability", *options, binary).ok().stdout
    return set(re.findall(r"^([a-z]\w*)_ ", listing, re.MULTILINE))


@pytest.mark.once
def test_the_library_has_the_routines_of_shmem_fh_and_the_tests_call_them(oriel, build, typed):
    library = oriel.build / "lib" / "liboriel_fortran.so"
    assert fortran_names(oriel, library, "--dynamic", "--defined-only") == STANDARD | EXTRAS
    programs = typed, build(SCENARIOS), build(PROGRAMS / "old_style.f")
    programs += (build(PROGRAMS / "regions.F90"),)
    called = set().union(*(fortran_names(oriel, p, "--undefined-only") for p in programs))
    assert called == STANDARD | EXTRAS


def test_typed_routines(oriel, typed, path):
    assert oriel.run(typed, pes=3, path=path).ok().stdout == "done\n"


@pytest.mark.sanitize
def test_fixed_form_and_each_kind_of_symmetric_variable(oriel, build, path):
    assert oriel.run(build(PROGRAMS / "old_style.f"), pes=3, path=path).ok().stdout == "done\n"


@pytest.mark.sanitize
@pytest.mark.parametrize("scenario", ["heap", "locks"])
def test_heap_and_locks(oriel, build, scenario, path):
    assert oriel.run(build(SCENARIOS), scenario, pes=3, path=path).ok().stdout == "done\n"


@pytest.mark.once
def test_a_lock_outlasts_its_16_bit_tickets(oriel, build):
    assert oriel.run(build(SCENARIOS), "lock_wraps", pes=1).ok().stdout == "done\n"


@pytest.mark.once
def test_the_checker_follows_the_locks_of_openmp(oriel, build):
    program = build(PROGRAMS / "threads.f90", "--check", "-fopenmp")
    assert oriel.run(program, options=["--strict"]).ok().stderr == ""
    assert "reduction clause" in oriel.run(program, "unlocked").stderr


@pytest.mark.once
def test_the_checker_passes_right_programs(oriel, build, typed):
    scenarios = build(SCENARIOS, "--check")
    for job in (
        [typed],
        [build(PROGRAMS / "old_style.f")],
        [scenarios, "heap"],
        [scenarios, "locks"],
    ):
        assert oriel.run(*job, pes=3, options=["--check"]).ok().stdout == "done\n"


MISTAKES = {
    "bad_pe": "shmem_integer_put: pe is 9",
    "bad_count": "shmem_integer_get: nelems is",
    "bad_dest": "shmem_int4_sum_to_all: dest",
    "bad_root": "shmem_broadcast4: PE_root is 9",
    "mismatch": "shmem_alltoalls32",
    "bad_set": "shmem_real16_sum_to_all: the active set",
    "bad_length": "shpalloc: length is 0",
    "no_room": "shpalloc: no room for 2147483647 words",
    "freed_twice": "already free",
    "not_held": "does not hold the lock",
    "overrun": "shpalloc",
    "race": "`flags(1)`",
    "deadlock": "deadlock",
}


@pytest.mark.once
@pytest.mark.parametrize(
    ("mistake", "profiled"),
    [*((mistake, False) for mistake in MISTAKES), ("bad_dest", True), ("no_room", True)],
)
def test_reports_name_the_fortran_lines(oriel, build, tmp_path, mistake, profiled):
    options = ["--check", *["--profile", tmp_path] * profiled]
    result = oriel.run(build(SCENARIOS, "--check"), mistake, options=options)
    lines = enumerate(SCENARIOS.read_text().splitlines(), 1)
    tagged = {str(number) for number, line in lines if line.endswith(f"! {mistake}")}
    assert result.status != 0 and MISTAKES[mistake] in result.stderr, str(result)
    assert tagged and tagged <= set(re.findall(r"scenarios\.f90:(\d+)", result.stderr)), str(result)
    assert "liboriel" not in result.stderr and "bindings.c" not in result.stderr, str(result)


@pytest.mark.sanitize
def test_a_static_links_errors_name_the_fortran_line(oriel, build, source_lines):
    """No file name tells a binding's frame from the program's here."""
    if not (oriel.build / "lib" / "liboriel.a").exists():
        pytest.skip("this build has no static library")
    result = oriel.run(build(SCENARIOS, "-static-liboriel"), "bad_root", options=["--check"])
    assert re.search(r"PE_root is 9.*\n +at \S*scenarios\.f90:", result.stderr), str(result)
    assert "bindings.c" not in result.stderr, str(result)


@pytest.mark.sanitize
def test_each_typed_routine_is_profiled_at_its_fortran_line(oriel, typed, tmp_path, source_lines):
    oriel.run(typed, pes=3, options=["--profile", tmp_path]).ok()
    sites = json.loads((tmp_path / "summary.json").read_text())["sites"]
    assert {"shmem_broadcast32", "shmem_alltoalls64"} <= {site["routine"] for site in sites}
    assert [site["routine"] for site in sites if "typed.f90" not in site["line"]["place"]] == []


@pytest.mark.once
@pytest.mark.parametrize(
    ("scenario", "routine"), [("locks", "shmemx_int4_clear_lock"), ("heap", "shmemx_shpalloc")]
)
def test_the_profiler_names_the_fortran_lines(oriel, build, tmp_path, scenario, routine):
    oriel.run(build(SCENARIOS), scenario, options=["--profile", tmp_path]).ok()
    sites = json.loads((tmp_path / "summary.json").read_text())["sites"]
    source = SCENARIOS.read_text().splitlines()
    for name, call in ("shmem_int_put", "integer_put"), (routine, routine.rpartition("_")[2]):
        lines = [site["line"] for site in sites if site["routine"] == name]
        assert lines, name
        for line in lines:
            assert "scenarios.f90" in line["place"] and call in source[line["number"] - 1], line


@pytest.mark.once
@pytest.mark.parametrize("flags", [(), ("-DWITH_MODULE",)])
def test_a_program_names_its_regions(oriel, build, tmp_path, flags):
    oriel.run(build(PROGRAMS / "regions.F90", *flags), options=["--profile", tmp_path]).ok()
    sites = json.loads((tmp_path / "summary.json").read_text())["sites"]
    regions = {site["routine"]: site["region"] for site in sites}
    assert (regions["shmem_fence"], regions["shmem_quiet"]) == ("my solver", "main")
    assert "shmem_barrier_all" not in regions


@pytest.mark.parametrize(("ending", "status"), [("global_exit", 7), ("error_in_print", 1)])
def test_ending_the_job_flushes_every_pes_units(oriel, build, tmp_path, ending, status):
    """An error inside PRINT leaves that unit locked, which must not hang the flush."""
    result = oriel.run(build(SCENARIOS), ending, cwd=tmp_path)
    assert result.status == status, str(result)
    assert [(tmp_path / f"pe{pe}").read_text() for pe in (0, 1)] == ["kept\n"] * 2


@pytest.mark.parametrize("module", ["mpi", "mpi_f08"])
def test_a_program_may_call_mpi_too(oriel, build, module):
    program = build(PROGRAMS / "with_mpi.F90", f"-DMPI_MODULE={module}", *STRICT)
    assert oriel.run(program).ok().stdout == "done\n"


@pytest.mark.once
def test_a_static_link(oriel, build):
    if not (oriel.build / "lib" / "liboriel.a").exists():
        pytest.skip("this build has no static library")
    program = build(PROGRAMS / "old_style.f", "-static-liboriel", "-O2", *STRICT)
    assert "liboriel" not in oriel.execute("readelf", "-d", program).ok().stdout
    assert oriel.run(program, pes=3).ok().stdout == "done\n"


@pytest.mark.once
def test_wide_default_reals_are_refused(oriel, oshfort):
    result = oriel.execute(oshfort, "-fsyntax-only", "-fdefault-real-8", SCENARIOS)
    assert result.status != 0 and "REALs of 4 bytes" in result.stderr


@pytest.mark.once
def test_wide_default_integers_are_refused(oriel, oshfort, tmp_path):
    result = oriel.execute(oshfort, "-fsyntax-only", "-fdefault-integer-8", SCENARIOS)
    assert result.status != 0 and "INTEGERs of 4 bytes" in result.stderr
    unwrapped = shlex.split(oriel.execute(oshfort, "-show", "-fsyntax-only", SCENARIOS).ok().stdout)
    result = oriel.execute(*unwrapped, "-fdefault-integer-8", cwd=tmp_path)
    assert result.status != 0 and re.search(r"shmem\.fh:\d+", result.stderr)
