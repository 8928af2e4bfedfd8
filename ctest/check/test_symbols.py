"""Lines and names come from libdw, inside the PE, however the program was built."""

import json
import os
import platform
import re

import pytest
from corpus_cases import CORPUS, case, marked_lines

from harness import Oriel, needs
from harness.build import DEFAULT_FLAGS

pytestmark = pytest.mark.once

PROGRAMS = CORPUS.parent / "programs"
INLINED = PROGRAMS / "inlined_calls.cpp"
CALLS = ["publish", "flush", "send", "deliver", "start", "main"]
KEEP_GOING = {"pes": 1, "options": ["--keep-going"]}


def build(oriel, folder, *flags, compiler="g++"):
    """From a relative path, as a Makefile would."""
    needs.tools(compiler)
    source = os.path.relpath(INLINED, folder)
    command = [oriel.oshcxx, *DEFAULT_FLAGS, "-pthread", *flags, source, "-o", "program"]
    oriel.execute(*command, env={"OSHCC_CXX": compiler}, cwd=folder).ok()
    return folder / "program"


def expect_stack(result, calls=CALLS):
    frames = re.findall(r"^ +#\d+ (.*) at (\S+):(\d+)$", result.stderr, re.M)
    assert len(frames) == len(calls), str(result)
    for (function, file, line), call in zip(frames, calls, strict=True):
        assert re.search(rf"(^|::){call}(\([^()]*\))?( \[clone .*)?$", function), str(result)
        assert function.startswith("post::") == (call in CALLS[:4]), str(result)
        assert INLINED.samefile(file) and [int(line)] == marked_lines(INLINED, call), str(result)


@pytest.mark.parametrize(
    ("compiler", "flags"),
    [
        ("g++", ""),
        ("g++", "-O0 -gdwarf-3 -no-pie"),
        ("g++", "-O2 -flto -gz"),
        ("g++", "-gsplit-dwarf -ffunction-sections -Wl,--gc-sections"),
        ("clang++", "-O2"),
    ],
)
def test_inlined_calls_have_their_own_names_and_lines(oriel, tmp_path, compiler, flags):
    if oriel.sanitize and compiler != "g++":
        pytest.skip("the sanitizer's library is another compiler's")
    program = build(oriel, tmp_path, *flags.split(), compiler=compiler)
    expect_stack(oriel.run(program, **KEEP_GOING))


@pytest.mark.sanitize
def test_a_report_starts_no_process(oriel):
    result = oriel.run(oriel.compile(INLINED, "-pthread"), **KEEP_GOING)
    expect_stack(result)
    assert "no child process has run" in result.stdout, str(result)


def test_a_thread_with_a_small_stack_gets_its_report(oriel):
    expect_stack(oriel.run(oriel.compile(INLINED, "-pthread"), "thread", **KEEP_GOING), CALLS[:-1])


@pytest.mark.parametrize("rule", ["misuse:publish$", "misuse:^post::send$"])
def test_an_inlined_function_can_be_suppressed(oriel, tmp_path, rule):
    (tmp_path / "rules").write_text(rule)
    options = ["--suppress", tmp_path / "rules"]
    result = oriel.run(oriel.compile(INLINED, "-pthread"), pes=1, options=options).ok()
    assert "0 findings, and 1 suppressed" in result.stderr, str(result)


def test_a_separate_debug_file_is_read_unless_it_is_from_another_build(oriel, tmp_path):
    needs.tools("objcopy")
    program, debug = build(oriel, tmp_path, "-Wl,--build-id"), tmp_path / "program.debug"
    oriel.execute("objcopy", "--only-keep-debug", program, debug).ok()
    oriel.execute("objcopy", "--strip-all", f"--add-gnu-debuglink={debug}", program).ok()
    expect_stack(oriel.run(program, **KEEP_GOING))
    other = oriel.compile(INLINED, "-pthread", "-O0")
    oriel.execute("objcopy", "--only-keep-debug", other, debug).ok()
    result = oriel.run(program, **KEEP_GOING)
    assert "compile with -g" in result.stderr and INLINED.name not in result.stderr, str(result)


def test_damaged_debug_information_costs_only_the_lines(oriel, tmp_path):
    needs.tools("objcopy")
    (tmp_path / "noise").write_bytes(bytes(range(256)) * 8)
    for section in (".debug_info", ".debug_line"):
        update = ["--update-section", f"{section}=noise", oriel.compile(INLINED, "-pthread")]
        oriel.execute("objcopy", *update, "program", cwd=tmp_path).ok()
        result = oriel.run(tmp_path / "program", **KEEP_GOING)
        assert result.status == 1, str(result)
        assert re.search(r"flush\(\) at \S*program\+0x", result.stderr), str(result)


@pytest.mark.parametrize("flags", ["-O0", "-O2 -fno-plt", "-O1 -fcf-protection -Wl,-z,ibtplt"])
def test_an_unwritten_value_is_followed_into_another_library(oriel, flags):
    if oriel.sanitize or platform.machine() != "x86_64":
        pytest.skip("needs x86-64, and no sanitizer")
    if not oriel.has_capstone:
        needs.unavailable("this build has no Capstone")
    source = PROGRAMS / "printed_loads.cpp"
    result = oriel.run(oriel.compile(source, "--check", *flags.split()), **KEEP_GOING)
    lines = re.findall(rf"never written.*\n    at \S*{source.name}:(\d+)", result.stderr)
    assert list(map(int, lines)) == marked_lines(source, "used"), str(result)


def test_only_the_tools_link_libdw_and_capstone(oriel):
    needs.tools("readelf")
    users = {
        library.name
        for library in (oriel.build / "lib").glob("*.so")
        if re.search(r"\[lib(dw|elf|capstone)\.", oriel.execute("readelf", "-d", library).stdout)
    }
    assert users == {"liboriel_checker.so", "liboriel_profile.so", "liboriel_simulate.so"}


def test_without_libdw_the_tools_work_and_say_what_is_lost(oriel, tmp_path):
    folder = tmp_path / "build"
    options = [f"-DMPI_C_COMPILER={oriel.mpicc}", "-DCMAKE_BUILD_TYPE=None", "-DORIEL_WERROR=ON"]
    options += [f"-DORIEL_{part}=OFF" for part in ("EXAMPLES", "STATIC", "FORTRAN_COMPILER")]
    options += [f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in ("LibDW", "Boost")]
    configured = oriel.execute("cmake", "-S", oriel.root, "-B", folder, *options, timeout=300).ok()
    assert re.search("no source lines.*install libdw-dev", configured.stdout), str(configured)
    oriel.execute("cmake", "--build", folder, "-j", os.cpu_count(), timeout=900).ok()
    bare = Oriel(folder)

    result = bare.run(bare.compile(case("race_get_after_put").source), options=["--check"])
    assert result.status == 1 and ": race on " in result.stderr, str(result)
    assert re.search(r"\+0x\w+ \(Oriel was built without libdw", result.stderr), str(result)

    program = bare.compile(PROGRAMS / "printed_loads.cpp", "--check")
    result = bare.run(program, pes=1, options=["--strict"])
    assert result.status == 1, str(result)
    assert "bounds of globals: Oriel was built without libdw" in result.stderr, str(result)
    assert not oriel.has_capstone or "without libdw or Capstone" in result.stderr, str(result)

    bare.run(bare.compile(INLINED, "-pthread"), options=["--profile", tmp_path / "profile"]).ok()
    summary = json.loads((tmp_path / "profile" / "summary.json").read_text())
    assert "libdw" in summary["lines_remedy"]
