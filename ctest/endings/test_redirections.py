"""An unchecked job rewrites another library's table only where an ending needs it."""

from pathlib import Path

import pytest

PROGRAMS = "ctest/endings/programs"
LISTER = f"{PROGRAMS}/redirections.c"

pytestmark = pytest.mark.once


@pytest.fixture(autouse=True)
def plain_linux(oriel):
    if oriel.platform != "linux" or oriel.sanitize or oriel.emulator:
        pytest.skip("needs a plain Linux build")


def redirected(oriel, program, **env):
    return set(oriel.run(program, pes=1, env=env).ok().stdout.split())


@pytest.mark.parametrize("flags", [(), ("-DCALLS_EXIT",)], ids=["returns", "_exit"])
def test_a_c_program_has_nothing_rewritten(oriel, flags):
    """MPI's own libraries may need libstdc++."""
    names = redirected(oriel, oriel.compile(LISTER, *flags), ORIEL_REDIRECT_STREAMS="off")
    assert names == set()


@pytest.mark.parametrize("setting", ["EXIT", "MPI_INIT"])
def test_an_mpi_program_with_such_a_library_is_redirected_unless_told(oriel, tmp_path, setting):
    library = oriel.compile(LISTER, "-shared", "-fPIC", "-Dmain=library_main")
    source, application = oriel.root / "ctest/cluster/programs/mpi_application.c", tmp_path / "app"
    (tmp_path / "exit.c").write_text("#include <unistd.h>\nvoid leave(void) { _exit(0); }\n")
    rpath = f"-Wl,-rpath,{Path(oriel.mpicc).parents[1] / 'lib'}"  # conda's MPICH sets none
    oriel.execute(oriel.mpicc, source, tmp_path / "exit.c", library, rpath, "-o", application).ok()
    name = {"EXIT": "_exit", "MPI_INIT": "MPI_Init"}[setting]
    assert name in redirected(oriel, application)
    assert name not in redirected(oriel, application, **{f"ORIEL_REDIRECT_{setting}": "off"})


def test_libstdcxx_is_redirected_unless_told(oriel):
    program = oriel.compile(LISTER, "-Wl,--no-as-needed", "-l:libstdc++.so.6")
    names = redirected(oriel, program)
    assert names and all("basic_file" in name for name in names), names
    assert redirected(oriel, program, ORIEL_REDIRECT_STREAMS="off") == set()


@pytest.mark.parametrize("shift", [0, 8])
def test_a_libstdcxx_with_another_layout_is_left_alone(oriel, tmp_path, shift):
    library = tmp_path / "libstdc++.so.6"
    flags = ["-shared", "-fPIC", f"-DSHIFT={shift}", "-Wl,-soname,libstdc++.so.6", "-o", library]
    oriel.execute(oriel.cc, oriel.root / PROGRAMS / "other_libstdcxx.c", *flags).ok()
    program = oriel.compile(LISTER)
    if "libstdc++" in oriel.execute("ldd", program).ok().stdout:
        pytest.skip("this MPI needs the real one")
    result = oriel.run("env", f"LD_PRELOAD={library}", program, pes=1).ok()
    assert ("basic_file" in result.stdout) == (shift == 0), result


def test_a_write_to_a_stream_takes_no_lock(oriel):
    oriel.run(oriel.compile(f"{PROGRAMS}/stream_locks.cpp"), pes=1).ok()
