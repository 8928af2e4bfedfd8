"""Every way to install Oriel and to build against it. Each ends with running a program."""

import os
import re
import shlex
import sys
import tarfile
from pathlib import Path

import pytest

from harness import needs, shmem4py

PROJECTS = Path(__file__).parent / "projects"
PROGRAMS = Path(__file__).parents[1] / "commands" / "programs"
BUILD_SECONDS = 600
OUTPUTS = {
    "ring": "ring of 2\n",
    "with_mpi": "Oriel: 2 PEs, 2 ranks\n",
    "tasks": "100 tasks ran\n",
}
SOURCES = {
    "ring": PROGRAMS / "ring.c",
    "with_mpi": PROGRAMS / "with_mpi.c",
    "tasks": PROJECTS / "tasks.c",
}


@pytest.fixture(autouse=True)
def _all_parts_are_built(oriel):
    if not (oriel.build / "lib" / "liboriel_tasks.so").exists():
        needs.unavailable("this build has no task library, for lack of Boost.Context")


@pytest.fixture(scope="module")
def prefix(oriel, tmp_path_factory):
    """The build under test, installed under a name with a space and then moved."""
    first = tmp_path_factory.mktemp("install") / "first prefix"
    oriel.execute("cmake", "--install", oriel.build, "--prefix", first).ok()
    return first.rename(tmp_path_factory.mktemp("moved") / "my oriel")


@pytest.fixture(scope="module")
def libdir(prefix):
    return next(prefix.rglob("liboriel.so")).parent


def output_of(oriel, prefix, *words, env=None):
    return oriel.execute(prefix / "bin" / "oshrun", "-np", 2, *words, env=env).ok().stdout


def oriel_libraries(oriel, program):
    return re.findall(r"\[lib(oriel\w*)\.so\.0\]", oriel.execute("readelf", "-d", program).stdout)


def build_project(oriel, name, build, *options):
    common = [f"-DPROGRAMS={PROGRAMS}", f"-DMPI_C_COMPILER={oriel.mpicc}"]
    env = {"CC": oriel.cc, "MPICH_CC": oriel.cc, "OMPI_CC": oriel.cc}
    oriel.execute("cmake", "-S", PROJECTS / name, "-B", build, *common, *options, env=env).ok()
    oriel.execute("cmake", "--build", build, "-j", os.cpu_count(), timeout=BUILD_SECONDS).ok()
    assert "100% tests passed" in oriel.execute("ctest", cwd=build).ok().stdout


def meaning(flags):
    """The set of flags, with their paths in one spelling."""
    parts = (re.fullmatch(r"(-I|-L|-Wl,-rpath,)?(.*)", flag).groups() for flag in flags)
    return {option + os.path.realpath(value) if option else value for option, value in parts}


@pytest.mark.once
def test_the_prefix_is_complete_and_names_no_other_folder(oriel, prefix, libdir):
    assert (libdir / "liboriel.so").resolve().name == f"liboriel.so.{oriel.version}"
    pages = {page.name for page in prefix.rglob("*.1")}
    assert pages - {"oshfort.1"} == {"oshcc.1", "oshc++.1", "oshcxx.1", "oshgrade.1", "oshrun.1"}
    assert ("oshfort.1" in pages) == (oriel.build / "bin" / "oshfort").exists()
    for file in filter(Path.is_file, prefix.rglob("*")):
        text = file.read_text(errors="replace")
        if text.startswith(("\x7fELF", "!<arch>")):  # their debug information names the sources
            text = oriel.execute("readelf", "-d", file).ok().stdout
        for stale in (oriel.root, oriel.build, "first prefix"):
            assert f"{stale}/" not in text, file


@pytest.mark.once
@pytest.mark.parametrize("name", ["ring", "tasks"])
def test_the_moved_commands_work(oriel, prefix, tmp_path, name):
    oriel.execute(prefix / "bin" / "oshcc", SOURCES[name], cwd=tmp_path).ok()
    assert output_of(oriel, prefix, tmp_path / "a.out") == OUTPUTS[name]


@pytest.mark.once
def test_the_moved_fortran_interface_works(oriel, prefix, tmp_path):
    if not (oriel.build / "bin" / "oshfort").exists():
        needs.unavailable("this build has no Fortran interface")
    example = oriel.root / "examples" / "fortran" / "heat.f90"
    oriel.execute(prefix / "bin" / "oshfort", example, cwd=tmp_path).ok()
    assert output_of(oriel, prefix, tmp_path / "a.out") == "mean temperature: 0.500\n"
    options = [f"-DCMAKE_PREFIX_PATH={prefix}", f"-DEXAMPLE={example}"]
    build_project(oriel, "fortran", tmp_path / "build", *options)
    (tmp_path / "undeclared.f90").write_text("print *, shmem_my_pe()\nend\n")
    oriel.execute("cmake", f"-DEXAMPLE={tmp_path}/undeclared.f90", tmp_path / "build").ok()
    refused = oriel.execute("cmake", "--build", tmp_path / "build")
    assert refused.status != 0 and "shmem_my_pe is not declared" in refused.stdout + refused.stderr

    ring = example.with_name("ring.f90")
    oriel.execute(prefix / "bin" / "oshfort", ring, cwd=tmp_path, env={"HOME": "/dev/null"}).ok()
    assert output_of(oriel, prefix, tmp_path / "a.out") == "sum over 2 PEs: 3000.0\n"
    needs.tools("gfortran-11")
    other = [options[0], f"-DEXAMPLE={ring}", "-DCMAKE_Fortran_COMPILER=gfortran-11"]
    build_project(oriel, "fortran", tmp_path / "other compiler", *other)


@pytest.mark.once
def test_the_moved_tools_work(oriel, prefix, tmp_path):
    assert str(prefix) in output_of(oriel, prefix, "--info")
    assert output_of(oriel, prefix, "--tag-output", "echo").count("] \n") == 2
    for check in ([], ["--check"]):
        oriel.execute(prefix / "bin" / "oshcc", *check, SOURCES["ring"], cwd=tmp_path).ok()
        tool = check or ["--profile", tmp_path / "my profile"]
        assert OUTPUTS["ring"] in output_of(oriel, prefix, *tool, tmp_path / "a.out")
    assert (tmp_path / "my profile" / "summary.json").exists()


@pytest.mark.once
def test_pkg_config_agrees_with_oshcc(oriel, prefix, libdir, tmp_path):
    needs.tools("pkg-config")
    env = {"PKG_CONFIG_PATH": libdir / "pkgconfig"}
    answer = oriel.execute("pkg-config", "--cflags", "--libs", "oriel", env=env)
    flags = shlex.split(answer.ok().stdout)
    shown = shlex.split(oriel.execute(prefix / "bin" / "oshcc", "-show").ok().stdout)
    assert meaning(flags) == meaning(shown[1:]) - {"-lsma"}
    for name in ("with_mpi", "tasks"):
        oriel.execute(oriel.cc, SOURCES[name], *flags, cwd=tmp_path).ok()
        assert output_of(oriel, prefix, tmp_path / "a.out") == OUTPUTS[name]


def test_find_package_agrees_with_oshcc(oriel, prefix, libdir, tmp_path):
    """Runs on every MPI, because only Open MPI has a rival shmem.h."""
    options = [f"-DCMAKE_PREFIX_PATH={prefix}", "-DCMAKE_EXE_LINKER_FLAGS=-Wl,--no-as-needed"]
    build_project(oriel, "found", tmp_path, "-GUnix Makefiles", *options)
    for name in ("with_mpi", "tasks"):
        assert output_of(oriel, prefix, tmp_path / name) == OUTPUTS[name]
    assert output_of(oriel, prefix, tmp_path / "mpi_first") == OUTPUTS["ring"]
    assert oriel_libraries(oriel, tmp_path / "ring") == ["oriel"]

    made = (tmp_path / "CMakeFiles" / "ring.dir" / "flags.make").read_text()
    made = " ".join(re.findall(r"^C_\w+ = (.*)", made, re.MULTILINE)).replace("-isystem ", "-I")
    shown = oriel.execute(prefix / "bin" / "oshcc", "-showme:compile").ok().stdout
    assert meaning(shlex.split(made)) == meaning(shlex.split(shown))


@pytest.mark.once
def test_the_source_archive_builds_by_fetch_content_and_statically(oriel, tmp_path):
    """One build of the library serves all three, since it takes a while."""
    needs.tools("git")
    oriel.execute(
        "cpack", "--config", "CPackSourceConfig.cmake", "-B", tmp_path, cwd=oriel.build
    ).ok()
    top = f"oriel-{oriel.version}"
    with tarfile.open(tmp_path / f"{top}.tar.gz") as archive:
        assert not [n for n in archive.getnames() if re.search(r"/(build|\.git|__pycache__)/", n)]
    oriel.execute("tar", "xf", f"{top}.tar.gz", cwd=tmp_path).ok()
    git = ["git", "-C", tmp_path / top, "-c", "user.name=test", "-c", "user.email=test@localhost"]
    for step in (["init", "-b", "main"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Oriel"]):
        oriel.execute(*git, *step).ok()

    build, prefix = tmp_path / "my build", tmp_path / "static prefix"
    url = (tmp_path / top).as_uri()
    options = [f"-DORIEL_URL={url}", "-DORIEL_STATIC=ON", "-DCMAKE_C_FLAGS=-O0"]
    build_project(oriel, "fetched", build, *options)
    oriel.execute("cmake", "--install", build, "--prefix", prefix).ok()
    for name in ("with_mpi", "tasks"):
        assert output_of(oriel, prefix, build / name) == OUTPUTS[name]
        link = [prefix / "bin" / "oshcc", "-static-liboriel", SOURCES[name]]
        oriel.execute(*link, cwd=tmp_path).ok()
        assert oriel_libraries(oriel, tmp_path / "a.out") == []
        assert output_of(oriel, prefix, tmp_path / "a.out") == OUTPUTS[name]
    refused = oriel.execute(
        prefix / "bin" / "oshrun", "-np", 1, "--profile", "out", "./a.out", cwd=tmp_path
    )
    assert refused.status != 0
    assert "the profiler needs the shared liboriel" in refused.stderr
    assert oriel_libraries(oriel, build / "static_tasks") == []
    assert output_of(oriel, prefix, build / "static_tasks") == OUTPUTS["tasks"]
    for program in (build / "static_tasks", tmp_path / "a.out"):
        assert output_of(oriel, prefix, "--check", program) == OUTPUTS["tasks"]


@pytest.mark.once
def test_the_deb_installs_beside_open_mpi(oriel, tmp_path, build_lock):
    needs.tools("dpkg", "dpkg-shlibdeps", "file", "pkg-config", "mpicc.openmpi")
    sandbox = [Path(__file__).with_name("overlay.sh")]
    if (trial := oriel.execute(*sandbox, "true")).status:
        needs.unavailable(f"cannot lay a scratch layer over the system: {trial.stderr}")
    oriel.execute("cpack", "-B", tmp_path, cwd=oriel.build, timeout=BUILD_SECONDS).ok()
    script = """
        dpkg -i oriel_*.deb >&2
        dpkg -S /usr/bin/oshcc
        oshcc.oriel "$0" -o by_oshcc && oshrun.oriel -np 2 --check ./by_oshcc
        cc "$0" $(pkg-config --cflags --libs oriel) -o by_pkg_config && ./by_pkg_config
        test -f /usr/share/man/man1/oshrun.oriel.1
        test ! -e /opt/oriel/bin/oshfort || oshfort.oriel --version >&2
    """
    result = oriel.execute(*sandbox, "sh", "-ec", script, SOURCES["ring"], cwd=tmp_path).ok()
    assert result.stdout == "openmpi-bin: /usr/bin/oshcc\nring of 2\nring of 1\n"


@pytest.mark.once
@pytest.mark.skipif(not needs.IN_CI, reason="downloads shmem4py, so it runs only with CI=true")
def test_shmem4py_builds_unchanged_and_runs_the_numpy_example(oriel, prefix, tmp_path):
    shmem4py.install(prefix / "bin", tmp_path)
    example = oriel.root / "examples" / "python" / "heat.py"
    output = output_of(oriel, prefix, sys.executable, example, env={"PYTHONPATH": tmp_path})
    assert output.startswith("After 1000 steps on 2 PEs the peak is 0.7813")
