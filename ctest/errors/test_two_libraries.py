"""A process that has loaded a second OpenSHMEM or a second MPI."""

import re
import shlex
import sys
from pathlib import Path

import pytest

from harness import needs

RING = "ctest/commands/programs/ring.c"


@pytest.fixture(autouse=True)
def _lists_libraries(oriel):
    if oriel.platform != "linux":
        pytest.skip("only Linux lists the loaded libraries")


def debians_library(oriel, wrapper, name):
    needs.tools(wrapper)
    shown = shlex.split(oriel.execute(wrapper, "-show").ok().stdout)
    folders = [word[2:] for word in shown if word.startswith("-L")]
    return next(file for folder in folders if (file := Path(folder, name)).exists())


@pytest.fixture
def other_mpi(oriel):
    if oriel.mpi == "openmpi":
        return debians_library(oriel, "mpicc.mpich", "libmpich.so")
    return debians_library(oriel, "mpicc.openmpi", "libmpi.so")


def library(oriel, path, *routines):
    source = "".join(f"void {name}(void) {{}}\n" for name in routines)
    oriel.execute(oriel.cc, "-shared", "-fPIC", "-x", "c", "-", "-o", path, stdin=source).ok()
    return path


def named_mpis(result):
    assert result.status == 1, str(result)
    found = re.search(r"two MPI libraries are loaded: (\S+) and (\S+)\. Oriel was", result.stderr)
    assert found, str(result)
    return {Path(path).resolve() for path in found.groups()}


def test_a_program_that_was_linked_with_two_mpis_names_both(oriel, other_mpi):
    program = oriel.compile(RING, "-Wl,--no-as-needed", other_mpi)
    named = named_mpis(oriel.run(program))
    assert len(named) == 2 and other_mpi.resolve() in named


# Each step is a statement of Python, which loads libraries privately and late.
STEPS = {
    "other": "ctypes.CDLL(sys.argv[2], ctypes.RTLD_GLOBAL)",
    "hidden": "ctypes.CDLL(sys.argv[2])",
    "oriel": "shmem = ctypes.CDLL(sys.argv[1])",
    "init": "shmem.shmem_init()",
    "finalize": "shmem.shmem_finalize()",
}


@pytest.mark.parametrize(
    "steps", ["other oriel", "oriel hidden init", "oriel init hidden finalize"]
)
def test_python_is_stopped_whenever_it_loads_the_second_mpi(oriel, other_mpi, steps):
    script = "; ".join(["import ctypes, sys", *(STEPS[step] for step in steps.split())])
    arguments = [oriel.build / "lib" / "liboriel.so", other_mpi]
    result = oriel.run(sys.executable, "-c", script, *arguments, pes=1)
    assert other_mpi.resolve() in named_mpis(result)


@pytest.mark.once
@pytest.mark.parametrize(
    ("file", "routines"),
    [("libsma.so.0", ["shmem_init"]), ("libvendor.so", ["shmem_init", "pshmem_init"])],
)
def test_an_openshmem_that_takes_the_programs_calls_is_named(oriel, tmp_path, file, routines):
    other = library(oriel, tmp_path / file, *routines)
    oriel.execute(oriel.oshcc, oriel.root / RING, other, cwd=tmp_path).ok()
    result = oriel.execute(tmp_path / "a.out")
    assert result.status == 1
    assert re.search(
        rf"two OpenSHMEM .*: Oriel \(.*liboriel.*\) and {re.escape(str(other))}\.", result.stderr
    )


@pytest.mark.once
def test_open_mpis_openshmem_is_named(oriel):
    other = debians_library(oriel, "mpicc.openmpi", "liboshmem.so")
    result = oriel.execute(oriel.compile(RING), env={"LD_PRELOAD": other})
    assert result.status == 1 and f"and {other}." in result.stderr


@pytest.mark.once
def test_a_tool_that_wraps_both_interfaces_is_no_second_library(oriel, tmp_path):
    tool = library(oriel, tmp_path / "libtool.so", "shmem_init", "MPI_Initialized")
    script = "; ".join(["import ctypes, sys", *map(STEPS.get, ["hidden", "oriel", "init"])])
    arguments = [oriel.build / "lib" / "liboriel.so", tool]
    oriel.run(sys.executable, "-c", f"{script}; {STEPS['finalize']}", *arguments, pes=1).ok()


@pytest.mark.once
def test_the_check_can_be_turned_off_for_a_layer_over_mpi(oriel, tmp_path):
    layer = library(oriel, tmp_path / "liblayer.so", "PMPI_Initialized")
    oriel.execute(oriel.oshcc, oriel.root / RING, "-Wl,--no-as-needed", layer, cwd=tmp_path).ok()
    assert layer.resolve() in named_mpis(oriel.execute(tmp_path / "a.out"))
    allowed = oriel.execute(tmp_path / "a.out", env={"ORIEL_LIBRARY_CHECK": "off"})
    assert allowed.ok().stdout == "ring of 1\n"
