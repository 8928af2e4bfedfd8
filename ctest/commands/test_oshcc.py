"""oshcc and oshc++."""

import re
import shlex
from pathlib import Path

import pytest

from harness import needs

PROGRAMS = Path(__file__).parent / "programs"
RING = PROGRAMS / "ring.c"


def oriel_libraries(oriel, program):
    dynamic = oriel.execute("readelf", "-d", program).ok().stdout
    return re.findall(r"NEEDED.*\[lib(oriel\w*)\.so\.\d+\]", dynamic)


def test_compiles_and_links_in_two_steps_under_awkward_names(oriel, tmp_path):
    folder = tmp_path / "it's a $dir, *"
    folder.mkdir()
    (folder / "my ring.c").write_text(RING.read_text())
    for step in (["-Werror", "-c", "my ring.c"], ["my ring.o", "-o", "--check"]):
        assert oriel.execute(oriel.oshcc, *step, cwd=folder).ok().stderr == ""
    result = oriel.run(folder / "--check", env={"LD_LIBRARY_PATH": None})
    assert result.ok().stdout == "ring of 2\n"


@pytest.mark.once
def test_show_prints_a_command_that_a_shell_can_run(oriel, tmp_path):
    odd = ['-DTEXT="a b"', "-DQUOTE='$x'", "-DSTAR=*", "-o", "my ring"]
    shown = oriel.execute(oriel.oshcc, RING, "-show", *odd, cwd=tmp_path).ok().stdout
    assert not list(tmp_path.iterdir())
    assert shlex.join(odd) in shlex.join(shlex.split(shown))
    oriel.execute("sh", "-c", shown, cwd=tmp_path).ok()
    assert oriel_libraries(oriel, tmp_path / "my ring") == ["oriel"]


@pytest.mark.once
def test_show_alone_is_the_compiler_and_both_sets_of_flags(oriel):
    def show(*options):
        return shlex.split(oriel.execute(oriel.oshcc, *options).ok().stdout)

    whole = show("-show", "x.c")
    whole.remove("x.c")
    assert whole == [oriel.cc, *show("-showme:compile"), *show("-showme:link")]
    for stop_early in ("-c", "-S", "-E", "-M", "-MM", "-fsyntax-only"):
        assert "-loriel" not in show("-show", stop_early, "x.c")


@pytest.mark.once
def test_steps_that_make_no_program_get_no_libraries(oriel, tmp_path):
    (tmp_path / "all.h").write_text("#include <shmem.h>\n")
    for step in (["all.h"], ["-x", "c-header", RING], ["-c", RING], ["-r", "ring.o"]):
        oriel.execute(
            oriel.oshcc, *step, "-o", "ring.o" if "-c" in step else "out", cwd=tmp_path
        ).ok()


@pytest.mark.once
def test_arguments_reach_the_compiler_unchanged(oriel):
    text = '"a  b; $(c) `d` \\\\ *"'
    result = oriel.execute(oriel.oshcc, "-E", "-P", f"-DTEXT={text}", "-x", "c", "-", stdin="TEXT")
    assert result.ok().stdout.strip() == text


@pytest.mark.once
def test_the_compiler_answers_questions_and_reports_errors(oriel):
    oriel.execute(oriel.oshcc, "-v").ok()
    for arguments, message in [
        ([], "no input files"),
        (["absent.c"], "absent.c"),
        ([RING, "-o"], "oshcc: -o needs a value"),
    ]:
        result = oriel.execute(oriel.oshcc, *arguments)
        assert result.status != 0 and message in result.stderr
    result = oriel.execute(oriel.oshcc, RING, env={"OSHCC_CC": "no-such-cc -O2"})
    assert result.status == 127 and "no-such-cc" in result.stderr and "OSHCC_CC" in result.stderr


def test_a_shared_library_with_openmp_serves_a_plain_program(oriel, tmp_path):
    library, program = tmp_path / "libcount.so", tmp_path / "count"
    source = PROGRAMS / "threads_library.c"
    oriel.execute(oriel.oshcc, "-shared", "-fPIC", "-fopenmp", source, "-o", library).ok()
    oriel.execute(oriel.cc, PROGRAMS / "threads_main.c", library, "-o", program).ok()
    assert oriel.run(program).ok().stdout == "6 threads\n" * 2


def test_oriel_wins_over_the_flags_of_mpicc(oriel):
    """Open MPI has a shmem.h beside its mpi.h, and an MPI_Init that Oriel must wrap."""
    flags = shlex.split(oriel.execute(oriel.mpicc, "-show").ok().stdout)[1:]
    program = oriel.compile(PROGRAMS / "with_mpi.c", *flags)
    assert oriel_libraries(oriel, program) == ["oriel_mpi", "oriel"]
    assert oriel.run(program).ok().stdout == "Oriel: 2 PEs, 2 ranks\n"


@pytest.mark.sanitize
def test_cxx_program_that_calls_mpi(oriel):
    assert oriel.run(oriel.compile(PROGRAMS / "with_mpi.cpp")).ok().stdout == "Oriel: 2 ranks\n"


@pytest.mark.once
@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_a_program_loads_only_the_libraries_that_it_calls(oriel, tmp_path, compiler):
    needs.tools(compiler)
    env, program = {"OSHCC_CC": compiler}, tmp_path / "ring"
    oriel.execute(oriel.oshcc, "-Werror", "-c", RING, env=env, cwd=tmp_path).ok()
    link = ["-Werror", "-Wl,--no-as-needed", tmp_path / "ring.o", "-o", program]
    oriel.execute(oriel.oshcc, *link, env=env).ok()
    assert oriel_libraries(oriel, program) == ["oriel"]


def test_static_linking_without_the_library_names_the_cure(oriel):
    if (oriel.build / "lib" / "liboriel.a").exists():
        pytest.skip("this build has the static library")
    for option in ("-static-liboriel", "-static"):
        result = oriel.execute(oriel.oshcc, option, RING)
        assert result.status == 2 and "-DORIEL_STATIC=ON" in result.stderr


@pytest.mark.once
def test_works_through_a_link_and_with_the_users_shell_options(oriel, tmp_path):
    (tmp_path / "cc").symlink_to(oriel.oshcc)
    linked = oriel.execute(
        "./cc", "-show", cwd=tmp_path, env={"CDPATH": oriel.build, "SHELLOPTS": "nounset"}
    )
    assert linked.ok().stdout == oriel.execute(oriel.oshcc, "-show").stdout


@pytest.mark.once
def test_a_checked_program_sees_its_loads(oriel, tmp_path):
    """Needs no source lines, so it runs on every system."""
    if oriel.sanitize:
        pytest.skip("oshcc --check cannot be combined with a sanitizer")
    source = oriel.root / "ctest/check/corpus/load_before_barrier.c"
    flags = ["--check", "-I", oriel.root / "ctest/support"]
    oriel.execute(oriel.oshcc, *flags, "-c", source, "-o", "race.o", cwd=tmp_path).ok()
    oriel.execute(oriel.oshcc, "--check", "race.o", "-o", "race", cwd=tmp_path).ok()
    result = oriel.run(tmp_path / "race", options=["--check"])
    assert result.status == 1 and "race on" in result.stderr and "a load" in result.stderr, str(
        result
    )
