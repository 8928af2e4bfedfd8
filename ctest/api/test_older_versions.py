"""What programs and tools for older versions of OpenSHMEM need of the headers."""

import re
from pathlib import Path

import pytest
from api_programs import PROGRAMS, program

from harness import needs

pytestmark = pytest.mark.once


def routines(oriel, folder, *flags):
    """The names that shmem.h declares as functions or as generics."""
    text = "#include <shmem.h>\n"
    words = [oriel.cc, f"-I{folder}", *flags, "-E", "-dD", "-x", "c", "-"]
    return set(re.findall(r"\b(shmem_\w+) *\(", oriel.execute(*words, stdin=text).ok().stdout))


@pytest.mark.parametrize("language", ["c99", "c11", "c++11"])
@pytest.mark.parametrize("minor", [4, 5])
def test_a_program_may_use_the_names_of_later_versions(oriel, tmp_path, language, minor):
    words = [oriel.oshcxx, "-x", "c++"] if "++" in language else [oriel.oshcc]
    words += [f"-std={language}", "-Wall", "-Werror", f"-DSHMEMX_MINOR_VERSION={minor}"]
    oriel.execute(*words, PROGRAMS / "later_names.c", cwd=tmp_path).ok()
    assert oriel.execute(tmp_path / "a.out").ok().stdout == f"1.{minor}\n"


def test_version_1_4_has_the_routines_of_open_mpi_4(oriel):
    """Open MPI 4 implements 1.4, so its header is a second opinion on which names came later."""
    needs.tools("mpicc.openmpi")
    folders = oriel.execute("mpicc.openmpi", "--showme:incdirs").ok().stdout.split()
    folder = next(folder for folder in folders if Path(folder, "shmem.h").exists())
    theirs = routines(oriel, folder)
    if "shmem_team_sync" in theirs:
        pytest.skip("this Open MPI has a later version")
    whole = routines(oriel, oriel.root / "include")
    older = routines(oriel, oriel.root / "include", "-DSHMEMX_MINOR_VERSION=4")
    assert (theirs & whole) - older == {"shmem_broadcast"}  # theirs is SGI's, for 64 bits
    assert not [name for name in older - theirs if re.search("team|signal|reduce|_all\\B", name)]


@pytest.mark.parametrize("minor", [3, 7, 14])
def test_an_unknown_version_is_refused(oriel, minor):
    flags = [f"-DSHMEMX_MINOR_VERSION={minor}", "-fsyntax-only"]
    result = oriel.execute(oriel.oshcc, *flags, PROGRAMS / "later_names.c")
    assert result.status != 0 and "takes 4, 5 or 6" in result.stderr


@pytest.mark.parametrize("language", ["c", "c++"])
def test_every_old_name_has_a_declared_twin(oriel, tmp_path, language):
    library = oriel.build / "lib" / "liboriel_legacy.so"
    listed = oriel.execute("nm", "--portability", "-D", "--defined-only", library).ok().stdout
    exported = set(re.findall(r"^([a-z]\w+) [TW]", listed, re.M))
    names = {name for name in exported if not name.startswith("p")}
    assert {"shmem_swap", "shmem_udcflush", "my_pe"} <= names
    table = "".join(f"(void (*)(void))p{name},\n" for name in names)
    (tmp_path / "twins.c").write_text(
        f"#include <pshmemx.h>\nvoid (*twins[])(void) = {{{table}}};\nint main(void) {{}}\n"
    )
    compiler = oriel.oshcxx if language == "c++" else oriel.oshcc
    oriel.execute(compiler, "-w", "twins.c", cwd=tmp_path).ok()


def test_a_tool_sees_an_old_name_only_once(oriel):
    oriel.execute(program(oriel, "old_twins", "-std=c99")).ok()


def test_the_handles_are_variables_too(oriel):
    oriel.execute(program(oriel, "handle_variables")).ok()
