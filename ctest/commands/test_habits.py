"""Makefiles and sources that were written for other OpenSHMEM libraries."""

import re
import shlex
import sys
from pathlib import Path

import pytest

from harness import needs

PROGRAMS = Path(__file__).parent / "programs"
SMALL_HEAP = {"SHMEM_SYMMETRIC_HEAP_SIZE": "4M"}


@pytest.fixture(scope="module")
def habits(oriel, tmp_path_factory):
    library = tmp_path_factory.mktemp("habits") / "libsum.so"
    oriel.execute(
        oriel.oshcc, "-g", "-shared", "-fPIC", PROGRAMS / "library_psync.c", "-o", library
    ).ok()
    return oriel.compile(PROGRAMS / "habits.c", library)


@pytest.mark.sanitize
def test_habits_do_what_other_libraries_do(oriel, habits, path):
    result = oriel.run(habits, pes=3, path=path, env=SMALL_HEAP).ok()
    assert "alignment is 24" in result.stderr and "not portable" not in result.stderr


@pytest.mark.once
def test_the_checker_points_out_each_habit_once(oriel, habits):
    result = oriel.run(habits, options=["--check"], env=SMALL_HEAP).ok()
    warned = re.findall(r"PE \d: (\w+): warning: not portable: .*\n    at .*\.c:\d+", result.stderr)
    expected = """shmem_init shmemx_wtime my_pe num_pes shmem_udcflush shmem_set_cache_line_inv
        shmem_long_iget shmem_long_ibput shmem_long_iput shmem_int_atomic_fetch_and
        shmem_ctx_longlong_atomic_xor shmem_long_sum_to_all shmem_finalize"""
    assert sorted(warned) == sorted(expected.split())


@pytest.mark.sanitize
def test_open_mpis_extensions(oriel):
    def extensions(binary, option):
        return set(
            re.findall(r"\bshmemx_\w+", oriel.execute("nm", "-D", option, binary).ok().stdout)
        )

    program = oriel.compile(PROGRAMS / "fixed_width.c")
    exported = extensions(oriel.build / "lib" / "liboriel_legacy.so", "--defined-only")
    exported = {name for name in exported if not name.endswith(("_nb", "_alltoallv"))}  # Cray's
    assert len(exported) == 72 and exported == extensions(program, "--undefined-only")
    warnings = oriel.run(program, options=["--check"]).ok().stderr
    line = r"\n    at .*fixed_width.c:" if oriel.platform == "linux" else ""
    warned = re.findall(rf"PE \d: (\w+): warning: not portable: .*{line}", warnings)
    assert exported <= set(warned)


# Reads as Open MPI's launcher does on a busy machine: late, and at most 4 KiB at a time.
SLOW_READER = """import os, subprocess, sys, time
pe = subprocess.Popen(sys.argv[1:], stderr=subprocess.PIPE, close_fds=False)
pieces = []
while piece := os.read(pe.stderr.fileno(), 4096):
    pieces.append(piece)
    time.sleep(0.1 if len(pieces) == 1 else 0)
assert sum(map(len, pieces)) > 2 * 4096 and all(piece.endswith(b"\\n") for piece in pieces)
sys.exit(pe.wait())"""


@pytest.mark.once
def test_a_slow_launcher_never_gets_half_a_warning(oriel, tmp_path):
    (tmp_path / "reader.py").write_text(SLOW_READER)
    job = [sys.executable, tmp_path / "reader.py", oriel.compile(PROGRAMS / "fixed_width.c")]
    # A host gives each warning once, and both PEs are to give them all.
    oriel.execute(oriel.oshrun, "-np", 2, "--simulate-hosts", 2, "--check", *job).ok()


@pytest.mark.once
def test_open_mpis_extensions_in_cxx(oriel, tmp_path):
    source = tmp_path / "fixed_width.cpp"
    source.write_text(f'#include "{PROGRAMS / "fixed_width.c"}"\n')
    oriel.run(oriel.compile(source)).ok()


# What a header beside the program holds, and the PE's number and the job's size in its terms.
UNPREFIXED = {
    "called": "#define ME my_pe()\n#define ALL (num_pes() ? num_pes() : (globalexit(1), 0))",
    "variable": "int my_pe;\n#define ME (my_pe = shmem_my_pe())\n#define ALL num_pes()",
    "function": "static int my_pe(int n) { return shmem_my_pe() % n; }\n"
    "#define ME my_pe(ALL)\n#define ALL num_pes()",
    "member": "static struct { int (*my_pe)(void); } api = {shmem_my_pe};\n"
    "#define ME api.my_pe()\n#define ALL num_pes()",
}


@pytest.mark.once
@pytest.mark.parametrize("compiler", ["gcc", "clang", "g++", "clang++"])
def test_my_pe_needs_no_flag_and_stays_free_for_other_uses(oriel, tmp_path, compiler):
    needs.tools(compiler)
    wrapper, suffix = (oriel.oshcxx, "cpp") if "++" in compiler else (oriel.oshcc, "c")
    (tmp_path / f"old.{suffix}").write_text(
        '#include <shmem.h>\n#include "old.h"\n'
        "int main(void) { start_pes(0); int me = ME; return me != 0 || ALL != 1; }\n"
    )
    for header in UNPREFIXED.values():
        (tmp_path / "old.h").write_text(header + "\n")
        env = {"OSHCC_CC": compiler, "OSHCC_CXX": compiler}
        built = oriel.execute(wrapper, "-Wall", "-Werror", f"old.{suffix}", env=env, cwd=tmp_path)
        assert built.ok().stderr == ""
        oriel.execute(tmp_path / "a.out").ok()


@pytest.mark.once
def test_the_standards_heap_size_wins(oriel):
    env = {"SHMEM_SYMMETRIC_HEAP_SIZE": "much", "SHMEM_SYMMETRIC_SIZE": "4M"}
    ring = oriel.compile(PROGRAMS / "ring.c")
    assert oriel.execute(ring, env=env).ok().stdout == "ring of 1\n"
    refused = oriel.execute(ring, env={**env, "SHMEM_SYMMETRIC_SIZE": None})
    assert refused.status == 1 and 'SHMEM_SYMMETRIC_HEAP_SIZE is "much"' in refused.stderr


@pytest.mark.once
@pytest.mark.parametrize("flags", [["-lsma", "-lshmem"], ["-static-liboriel"]], ids=" ".join)
def test_a_c89_program_may_define_the_old_names(oriel, flags):
    if "-static-liboriel" in flags and not (oriel.build / "lib" / "liboriel.a").exists():
        pytest.skip("this build has no static library")
    oriel.execute(oriel.compile(PROGRAMS / "own_names.c", "-std=c89", "-pedantic", *flags)).ok()


@pytest.mark.once
@pytest.mark.parametrize("name", ["oshcxx", "oshCC"])
def test_cxx_has_its_other_names_and_takes_volatile_words(oriel, tmp_path, name):
    if name == "oshCC" and (oriel.build / "bin" / "OSHCC").exists():
        pytest.skip("this file system takes oshCC for oshcc")
    source, program = PROGRAMS / "volatile_words.cpp", tmp_path / "program"
    strict = ["-Wall", "-Werror", *["-std=c++98", "-pedantic"] * (name == "oshcxx")]
    oriel.execute(oriel.build / "bin" / name, *strict, source, "-o", program).ok()
    oriel.run(program).ok()


def test_the_showme_queries_are_enough_to_build_with(oriel, tmp_path):
    def ask(query, lead=""):
        words = shlex.split(oriel.execute(oriel.oshcc, f"--showme:{query}").ok().stdout)
        return [lead + word for word in words]

    command = [*ask("command"), *ask("incdirs", "-I"), PROGRAMS / "ring.c", "-o", tmp_path / "ring"]
    command += [*ask("libdirs", "-L"), *ask("libdirs", "-Wl,-rpath,"), *ask("libs", "-l")]
    if oriel.sanitize:
        command.append(f"-fsanitize={oriel.sanitize}")
    oriel.execute(*command).ok()
    assert oriel.run(tmp_path / "ring").ok().stdout == "ring of 2\n"
    assert f"{oriel.version}," in ask("version")
    unknown = oriel.execute(oriel.oshcc, "--showme:all-flags")
    assert unknown.status == 2 and "'all-flags'" in unknown.stderr


@pytest.mark.once
@pytest.mark.parametrize(
    ("setting", "padding", "is_freed"),
    [
        ("on", 0, True),
        ("on", 72, True),
        ("on", 4096, True),
        ("on", 5000, False),
        ("off", 64, False),
    ],
)
def test_a_padded_pointer_frees_its_block_only_on_request(oriel, setting, padding, is_freed):
    program = oriel.compile(PROGRAMS / "padded_free.c")
    result = oriel.execute(program, padding, env={"ORIEL_PADDED_FREE": setting})
    assert result.stdout == ("reused\n" if is_freed else "")
    # At the latest, the second free fails, although another block lies just before it.
    assert result.status == 1 and "not the start of a live block" in result.stderr


@pytest.mark.once
def test_the_checker_follows_a_padded_free(oriel):
    program = oriel.compile(PROGRAMS / "padded_free.c")
    result = oriel.run(program, 72, pes=1, options=["--check"], env={"ORIEL_PADDED_FREE": "on"})
    assert result.status != 0 and re.search(r"freed.*padded_free.c:11\b", result.stderr, re.S)
