"""Fortran's `use shmem`."""

import json
import re
from pathlib import Path

import fortran_calls
import module_calls
import pytest

from harness import needs

WITH_MODULE = Path(__file__).with_name("programs") / "with_module.f90"
C_TYPES = r"(u|s)?char|u?short|u?int\d*|u?long(long)?|float|(long)?double|size|ptrdiff|complex[fd]"


@pytest.fixture(scope="module")
def written(build, tmp_path_factory):
    """Builds the program that calls the typed routines, of version 1.6 or of shmem.fh."""
    folder = tmp_path_factory.mktemp("typed")
    (folder / "generic.f90").write_text(module_calls.program())
    (folder / "older.f90").write_text(fortran_calls.program(with_module=True))
    return lambda name: build(folder / f"{name}.f90")


@pytest.fixture
def compile_lines(oriel, oshfort, tmp_path):
    def compiled(*lines, flags=("-c",)):
        (tmp_path / "a.f90").write_text("\n".join([*lines, "end", ""]))
        return oriel.execute(oshfort, *flags, "a.f90", cwd=tmp_path)

    return compiled


@pytest.mark.once
def test_nothing_of_1_6_is_missing_and_the_tests_call_it(oriel, compile_lines):
    in_c = (oriel.root / "ctest" / "api" / "standard_names.txt").read_text().split()
    names = {re.sub(rf"^shmem_(ctx_)?({C_TYPES})_", "shmem_", name) for name in in_c}
    # Left out on purpose: deprecated names without the prefix, and the forms for 8 bits.
    names = {n for n in names if n.startswith("shmem_") and not re.search("(put|get)8", n)}
    reductions = {name for name in names if name.endswith("_to_all")}
    names = names - reductions | {name.replace("shmem_", "shmem_int4_") for name in reductions}
    header = (oriel.root / "include" / "shmem.h").read_text()
    constants = re.findall(r"^#define (SHMEM_(?!ORIEL)\w+) ", header, re.MULTILINE)
    constants = [name.replace("SHMEM_SIGNAL_", "SHMEM_SIGNAL_OP_") for name in constants]
    assert len(names) > 150 and len(constants) > 30
    compile_lines("use shmem, only: " + ", &\n".join([*names, *constants])).ok()

    texts = [module_calls.program(), fortran_calls.program(), WITH_MODULE.read_text()]
    texts.append(WITH_MODULE.with_name("regions.F90").read_text())
    assert names - set(re.findall(r"(shmem_\w+)\(", "".join(texts))) == set()


@pytest.mark.parametrize("name", ["generic", "older"])
def test_typed_routines(oriel, written, name, path):
    assert oriel.run(written(name), pes=3, path=path).ok().stdout == "done\n"


@pytest.mark.sanitize
def test_the_other_routines_and_array_sections(oriel, build, path):
    assert oriel.run(build(WITH_MODULE, "-O2"), "right", pes=3, path=path).ok().stdout == "done\n"


@pytest.mark.once
def test_global_exit(oriel, build):
    assert oriel.run(build(WITH_MODULE, "-O2"), "exit").status == 7


@pytest.mark.once
def test_the_checker_passes_a_right_program(oriel, build):
    job = oriel.run(build(WITH_MODULE, "--check"), "right", pes=3, options=["--check"])
    assert job.ok().stdout == "done\n"


MISTAKES = {
    "bad_pe": "shmem_int_p: pe is 9",
    "bad_count": "shmem_int_put: nelems is",
    "bad_stride": "shmem_ctx_int_ibput: ",
    "remote_gaps": "is not symmetric",
    "put_gaps": "shmem_int_put_nbi: source is an array section with gaps",
    "get_gaps": "shmem_int_get_nbi: dest is an array section with gaps",
    "backwards": "shmem_getmem_nbi: dest is an array section with gaps",
    "component": "shmem_float_get_nbi: dest is an array section with gaps",
    "race": "`word`",
}


@pytest.mark.once
@pytest.mark.parametrize("mistake", MISTAKES)
def test_reports_name_the_fortran_line(oriel, build, mistake):
    result = oriel.run(build(WITH_MODULE, "--check"), mistake, options=["--check"])
    lines = WITH_MODULE.read_text().splitlines()
    number = next(n for n, line in enumerate(lines, 1) if line.endswith(f"! {mistake}"))
    assert result.status != 0 and MISTAKES[mistake] in result.stderr, str(result)
    assert f"with_module.f90:{number}" in result.stderr, str(result)
    assert "liboriel" not in result.stderr and "adapters.c" not in result.stderr, str(result)


@pytest.mark.sanitize
def test_each_call_is_profiled_at_its_fortran_line(oriel, written, tmp_path, source_lines):
    oriel.run(written("generic"), pes=3, options=["--profile", tmp_path]).ok()
    sites = json.loads((tmp_path / "summary.json").read_text())["sites"]
    assert {"shmem_ctx_double_ibput", "shmem_int_put_nbi"} <= {site["routine"] for site in sites}
    assert [site["routine"] for site in sites if "generic.f90" not in site["line"]["place"]] == []


RIGHT_AND_WRONG = [
    ("call shmem_put(i, i, 1, 0)", "call shmem_put(i, x, 1, 0)"),
    ("call shmem_get(wide, wide, 1, 0)", "call shmem_get(wide, i, 1, 0)"),
    ("call shmem_put(x, x, 1, 0)", "call shmem_put(x, x, 1.0, 0)"),
    ("call shmem_putmem(x, i, 4, 0)", "call shmem_putmem(x, i, 4)"),
    ("call shmem_real_put(x, x, 1, 0)", "call shmem_real_put(i, i, 1, 0)"),
    ("call shmem_p(wide, 1_8, 0)", "call shmem_p(wide, 1, 0)"),
    ("call shmem_atomic_xor(i, i, 0)", "call shmem_atomic_xor(x, x, 0)"),
    ("call shmem_signal_set(wide, wide, 0)", "call shmem_signal_set(i, wide, 0)"),
    ("call shmem_ctx_quiet(SHMEM_CTX_DEFAULT)", "call shmem_ctx_quiet(SHMEM_TEAM_WORLD)"),
    ("i = shmem_team_my_pe(SHMEM_TEAM_WORLD)", "i = shmem_team_my_pe(1)"),
    ("call shmem_get(i, i, 1, 0)", "call shmem_get(1, i, 1, 0)"),
    ("call shmem_put_nbi(i, i, 1, 0)", "call shmem_put_nbi(i, i + 1, 1, 0)"),
    ("call shmem_put_nbi(a, a(1:2), 2, 0)", "call shmem_put_nbi(a, a([1, 3]), 2, 0)"),
]


@pytest.mark.once
def test_wrong_arguments_fail_to_compile(compile_lines):
    head = ["use shmem", "integer :: i, a(4)", "integer(8) :: wide", "real :: x"]
    lines = [*head, *(line for pair in RIGHT_AND_WRONG for line in pair)]
    result = compile_lines(*lines)
    refused = re.findall(r"^a\.f90:(\d+):\d+:\n(?:\n|  .*\n)*Error", result.stderr, re.MULTILINE)
    assert {lines[int(n) - 1] for n in refused} == {wrong for _, wrong in RIGHT_AND_WRONG}


@pytest.mark.once
def test_calls_without_a_narrow_count_go_straight_to_c(oriel, compile_lines, tmp_path):
    calls = ["call shmem_p(i, 1, 0)", "call shmem_put(i, i, 1_8, 0)", "call shmem_quiet()"]
    compile_lines("use shmem", *calls, "i = shmem_atomic_fetch_inc(i, 0)").ok()
    listing = oriel.execute("nm", "--undefined-only", tmp_path / "a.o").ok().stdout
    stems = ("int_p", "int_put", "quiet", "int_atomic_fetch_inc")
    assert set(re.findall(r"\w*shmem\w*", listing)) == {f"shmem_{stem}" for stem in stems}


@pytest.mark.once
def test_a_programs_own_module_named_shmem_wins(compile_lines, tmp_path):
    (tmp_path / "modules").mkdir()
    compile_lines("module shmem", "integer :: mine", flags=("-c", "-Jmodules")).ok()
    compile_lines("use shmem, only: mine", flags=("-c", "-Jmodules")).ok()


@pytest.mark.once
def test_another_compiler_gets_a_module_of_its_own(oriel, oshfort, tmp_path):
    needs.tools("gfortran-11")
    cache = tmp_path / "my cache"
    oriel.execute(oshfort, "-c", WITH_MODULE, env={"XDG_CACHE_HOME": cache}, cwd=tmp_path).ok()
    assert not cache.exists()
    env = {"OSHCC_FC": "gfortran-11", "XDG_CACHE_HOME": cache}
    oriel.execute(oshfort, WITH_MODULE, env=env, cwd=tmp_path).ok()
    assert [file.name for file in cache.glob("oriel/modules/*/*")] == ["shmem.mod"]
    assert oriel.run(tmp_path / "a.out", "right", pes=3).ok().stdout == "done\n"
    assert MISTAKES["get_gaps"] in oriel.run(tmp_path / "a.out", "get_gaps").stderr
