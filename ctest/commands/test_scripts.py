"""scripts/run and scripts/test."""

import os
import shutil
from pathlib import Path

import pytest

pytestmark = pytest.mark.once
PROGRAMS = Path(__file__).parent / "programs"


@pytest.fixture
def script(oriel, tmp_path, build_lock):
    def call(name, *words, env=None):
        env = {"ORIEL_BUILD": oriel.build, **(env or {})}
        path = oriel.root / "scripts" / name
        return oriel.execute(path, *words, env=env, cwd=tmp_path, timeout=600)

    return call


@pytest.fixture
def bare_system(tmp_path):
    """Makes a PATH with no compiler or MPI, where the given commands are shell one-liners."""

    def make(**mocks):
        folder = tmp_path / "bin"
        folder.mkdir()
        for name in ("bash", "env", "dirname", "realpath", "getconf", "grep"):
            (folder / name).symlink_to(shutil.which(name))
        for name, body in mocks.items():
            mock = folder / name.replace("_", "-")
            mock.write_text(f"#!/bin/sh\n{body}\n")
            mock.chmod(0o755)
        return {"PATH": folder, "ORIEL_BUILD": tmp_path / "build", "CC": None}

    return make


def test_run_shows_a_real_result(script):
    result = script("run").ok()
    assert result.stdout.count("sieved") == 4
    assert result.stdout.endswith("There are 5761455 primes below 100000000.\n")
    assert "oriel:" not in result.stderr


def test_run_says_how_to_get_oriels_commands(oriel, script):
    advice = script("run", "-np", 1).ok().stderr.splitlines()[-1]
    path = oriel.execute("bash", "-c", f"{advice}; printenv PATH").ok().stdout.strip()
    assert shutil.which("oshrun", path=path) == str(oriel.oshrun)
    assert "export PATH" not in script("run", "-np", 1, env={"PATH": path}).ok().stderr


def test_run_takes_the_users_file_and_arguments(script, tmp_path):
    shutil.copy(PROGRAMS / "ring.c", tmp_path / "my ring.c")
    result = script("run", "-np", 3, "-O1", "-std=c11", "my ring.c", "a b", "--help", "data.c").ok()
    assert (result.stdout, result.stderr) == ("ring of 3\n[a b]\n[--help]\n[data.c]\n", "")


def test_run_takes_several_files_with_openmp(script):
    result = script("run", "-n2", PROGRAMS / "threads_main.c", PROGRAMS / "threads_library.c")
    assert result.ok().stdout == "6 threads\n" * 2


def test_run_takes_a_finished_program_and_returns_its_status(script):
    assert script("run", "-np", 1, "sh", "-c", "exit 3").status == 3


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["run", "absent.c"], "cannot find the file 'absent.c'"),
        (["run", "absent"], "cannot find the program 'absent'"),
        (["run", "-np", "many"], "-np is 'many'"),
        (["run", "--mpi"], "--mpi needs a value"),
        (["test", "--mpi", "/no/such mpi"], "--mpi is '/no/such mpi'"),
    ],
)
def test_bad_input_names_the_cause(script, words, message):
    result = script(*words)
    assert result.status != 0 and message in result.stderr


def test_test_runs_pytest_against_the_mpi_given(oriel, script):
    chosen = ["--mpi", oriel.mpicc, "ctest/commands/test_manuals.py", "-k"]
    assert "3 passed" in script("test", *chosen, "version").ok().stdout
    assert script("test", *chosen, "no_such_test").status != 0


def test_a_build_folder_keeps_its_mpi_and_its_launcher(oriel, script, tmp_path):
    other = tmp_path / "other mpi" / "bin" / "mpicc"
    other.parent.mkdir(parents=True)
    other.write_text(f'#!/bin/sh\nexec "{oriel.mpicc}" "$@"\n')
    other.chmod(0o755)
    build = tmp_path / "build"
    configure = ["cmake", "-S", oriel.root, "-B", build, "-DORIEL_EXAMPLES=OFF"]
    mpicc = Path(oriel.mpicc)
    on_path = {"PATH": f"{mpicc.parent}:{os.environ['PATH']}"}
    for _ in range(2):  # FindMPI looks a bare name up only the first time
        oriel.execute(*configure, f"-DMPI_C_COMPILER={mpicc.name}", env=on_path).ok()
        assert oriel.mpiexec in oriel.execute(build / "bin" / "oshrun", "--help").ok().stdout
    result = script("test", "--mpi", "other mpi", env={"ORIEL_BUILD": build})
    assert result.status == 2 and "another folder" in " ".join(result.stderr.split())


@pytest.mark.parametrize(("user", "prefix"), [(0, ""), (1000, "sudo\n")])
def test_missing_tools_are_announced_and_installed(script, bare_system, user, prefix):
    env = bare_system(
        id=f"echo {user}", sudo='echo sudo >&2; exec "$@"', apt_get='echo "apt-get $*" >&2; exit 1'
    )
    result = script("test", "--mpi", "OpenMPI", env=env)
    notice, _, rest = result.stderr.partition("\n")
    packages = notice.removeprefix("test: installing with apt-get: ")
    assert {"gcc", "cmake", "libopenmpi-dev", "python3-pytest"} <= set(packages.split())
    assert f"{prefix}apt-get -qq install -y --no-install-recommends {packages}\n" in rest
    assert result.status == 2 and "could not install" in rest and "conda install" in rest


@pytest.mark.parametrize(
    ("mocks", "command"),
    [
        ({"dnf": "exit 9"}, "sudo dnf install"),
        ({"brew": "exit 9"}, "brew install"),
        ({"apt_get": "exit 9", "id": "echo 1000"}, "apt-get install gcc"),
    ],
)
def test_elsewhere_the_command_to_type_is_printed(script, bare_system, mocks, command):
    result = script("run", env=bare_system(**mocks))
    assert result.status == 2 and command in result.stderr


def test_an_optional_library_is_not_worth_a_password(script, bare_system):
    tools = dict.fromkeys(["cc", "make", "mpicc"], "exit 0")
    denied = {"id": "echo 1000", "sudo": "exit 1", "apt_get": "exit 9"}
    result = script("run", env=bare_system(**tools, **denied, cmake="echo reached cmake; exit 1"))
    assert "without the optional libboost-context-dev" in result.stderr
    assert "installing" not in result.stderr and "reached cmake" in result.stderr
