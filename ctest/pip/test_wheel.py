"""The wheel, built from a git URL and used on a machine without MPI or the optional libraries."""

import json
import re
import zipfile

import pytest

from harness import shmem4py

pytestmark = [pytest.mark.once, pytest.mark.pip]

ACTIVATE = ". 'my env/bin/activate'\n"
PROGRAMS = "checkout/ctest/commands/programs"
RACE = """\
#include <shmem.h>
static int data;
int main(void) {
    shmem_init();
    shmem_int_p(&data, shmem_my_pe(), 0);
    shmem_finalize();
}
"""
PYTHON_RACE = """\
import numpy as np
from shmem4py import shmem
data = shmem.zeros(1, dtype="l")
shmem.put(data, np.full(1, shmem.my_pe(), dtype="l"), 0)
shmem.barrier_all()
"""


@pytest.fixture(scope="module")
def shell(student, wheel):
    """Runs commands in a fresh environment that has only the wheel, and what pip adds to it."""
    student.types(f"python3 -m venv 'my env'\n{ACTIVATE}pip install {wheel}").ok()
    return lambda commands: student.types(ACTIVATE + commands)


def test_the_first_example_runs(shell):
    assert shell("id -un").ok().stdout == "nobody\n"
    result = shell("oshcc -g checkout/examples/ring.c -o ring && oshrun -np 2 ./ring").ok()
    assert sorted(result.stdout.splitlines()) == ["PE 0 received 1", "PE 1 received 0"]
    assert re.search(r"^lacks: +nothing$", shell("oshrun --info").ok().stdout, re.MULTILINE)


@pytest.mark.parametrize(
    ("build", "output"),
    [
        (f"oshc++ -x c++ {PROGRAMS}/ring.c", "ring of 2"),
        (f"oshcc --check {PROGRAMS}/ring.c", "ring of 2"),
        (f"oshcc {PROGRAMS}/with_mpi.c", "Oriel: 2 PEs, 2 ranks"),
        ("oshcc checkout/ctest/install/projects/tasks.c", "100 tasks ran"),
        ("oshfort checkout/examples/fortran/heat.f90", "mean temperature: 0.500"),
        (
            f"export PKG_CONFIG_PATH=$VIRTUAL_ENV/lib/pkgconfig\n"
            f'eval "cc {PROGRAMS}/with_mpi.c $(pkg-config --cflags --libs oriel)"',
            "Oriel: 2 PEs, 2 ranks",
        ),
        (
            f"cc {PROGRAMS}/ring.c -I'my env/include' -L'my env/lib' -lsma"
            ' "-Wl,-rpath,$VIRTUAL_ENV/lib"',
            "ring of 2",
        ),
    ],
    ids=["c++", "check", "mpi", "tasks", "fortran", "pkg-config", "libsma"],
)
def test_programs_of_each_kind_run(shell, build, output):
    assert shell(f"{build} -o program\noshrun -np 2 ./program").ok().stdout == f"{output}\n"


def test_find_package_works(student, shell):
    project = student.home / "checkout/ctest/install/projects/without_find_mpi"
    project.mkdir()
    (project / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.21)\nproject(Found C)\nfind_package(Oriel REQUIRED)\n"
        "include(../programs.cmake)\n"
    )
    result = shell(f"""
        builder/bin/pip install cmake && PATH=$PATH:$PWD/builder/bin
        cmake -S {project.relative_to(student.home)} -B found \
            "-DCMAKE_PREFIX_PATH=$VIRTUAL_ENV" "-DPROGRAMS=$PWD/{PROGRAMS}"
        cmake --build found && ctest --test-dir found
    """)
    assert "100% tests passed" in result.ok().stdout


def test_the_checker_names_the_line_of_a_race(student, shell):
    (student.home / "race.c").write_text(RACE)
    result = shell("oshcc -g race.c -o race && oshrun -np 2 --check ./race")
    assert result.status == 1
    assert "race on PE 0's copy of `data`" in result.stderr
    assert "writes it in shmem_int_p at race.c:5" in result.stderr


def test_the_profiler_names_lines(student, shell):
    shell("""
        oshcc -g checkout/examples/tutorial/11_slow_gets.c -o slow
        oshrun -np 2 --profile profile ./slow
    """).ok()
    summary = json.loads((student.home / "profile" / "summary.json").read_text())
    (get,) = (site for site in summary["sites"] if site["routine"] == "shmem_long_get")
    assert get["line"]["place"].endswith("11_slow_gets.c:13")


def test_shmem4py_installs_and_the_checker_names_a_python_line(student, shell):
    (student.home / "race.py").write_text(PYTHON_RACE)
    shell(f"CFLAGS='-O0 -g0' pip install --no-cache-dir {shmem4py.REQUIREMENT}").ok()
    result = shell("oshrun -np 2 --check python race.py")
    assert result.status == 1
    assert "writes it in shmem_long_put at race.py:4" in result.stderr


def test_the_environment_may_move(student, shell):
    result = shell(f"""
        mv 'my env' elsewhere && trap "mv elsewhere 'my env'" EXIT
        elsewhere/bin/oshcc {PROGRAMS}/ring.c -o moved
        elsewhere/bin/oshrun -np 2 --check ./moved
    """)
    assert result.ok().stdout == "ring of 2\n"


def test_no_file_names_a_folder_of_the_build(student, wheel, oriel, tmp_path):
    """Another user could make such a folder again, and put a library in it."""
    with zipfile.ZipFile(student.home / wheel) as archive:
        archive.extractall(tmp_path)
    files = [file for file in tmp_path.glob("*.data/**/*") if file.is_file()]
    assert files
    for file in files:
        text = file.read_text(errors="replace")
        if text.startswith(("\x7fELF", "!<arch>")):  # their debug information names the sources
            text = oriel.execute("readelf", "-d", file.name, cwd=file.parent).ok().stdout
        assert not re.search(r"/tmp/(pip-|tmp)|/mnt/", text), file


def test_each_bundled_library_comes_with_its_terms(student, wheel):
    with zipfile.ZipFile(student.home / wheel) as archive:
        names = " ".join(archive.namelist())
        notice = archive.read(re.search(r"\S+/BUNDLED.txt", names)[0]).decode()
    libraries = re.findall(r"/(\w+)-oriel\.so", names)
    assert "libdw" in libraries and "/licenses/LGPL-3" in names
    for library in libraries:
        assert library in notice
        assert f"/licenses/{library.replace('_', '-')}.txt" in names


def test_the_commands_say_when_mpich_is_missing(student, wheel):
    student.types(f"builder/bin/pip install --no-deps --prefix alone {wheel}").ok()
    result = student.types("alone/bin/oshcc")
    assert result.status == 2
    assert "PyPI's MPICH is not beside Oriel" in result.stderr
