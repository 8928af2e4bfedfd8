"""pip builds for a cluster's own MPI, here where it can get none of the optional libraries."""

import re

import pytest

pytestmark = [pytest.mark.once, pytest.mark.pip]

ACTIVATE = ". cluster/bin/activate\n"


@pytest.fixture(scope="module")
def shell(student):
    def shell(commands):
        return student.types(ACTIVATE + commands, KEEP_MPI="yes")

    # With no sources apt-get fails, as it does without a network.
    (student.home / "apt.conf").write_text(
        'Dir::Etc "/nonexistent"; Dir::State::status "/dev/null";'
    )
    student.types("python3 -m venv cluster").ok()
    shell("""
        export APT_CONFIG=$PWD/apt.conf
        MPICC=mpicc.openmpi pip install "$URL" --config-settings cmake.build-type=None
    """).ok()
    return shell


def test_it_runs_on_that_mpi_and_does_not_install_mpich(shell):
    assert "mpich" not in shell("pip list").ok().stdout
    assert "on Open MPI" in shell("oshrun --version").ok().stdout
    result = shell("oshcc checkout/ctest/commands/programs/with_mpi.c && oshrun -np 2 ./a.out")
    assert result.ok().stdout == "Oriel: 2 PEs, 2 ranks\n"


def test_it_says_what_it_lacks(shell):
    info = shell("oshrun --info").ok().stdout
    assert re.search(r"^lacks: +source lines .*\(no libdw\), tasks \(no Boost", info, re.MULTILINE)


def test_it_refuses_a_second_mpi_in_the_environment(shell):
    result = shell("pip install mpich && trap 'pip uninstall -y mpich' EXIT && oshcc --version")
    assert result.status == 2
    assert "would take its place" in result.stderr and "pip uninstall mpich" in result.stderr


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("MPICC=no-mpicc pip wheel", "MPICC is 'no-mpicc', but there is no such program"),
        (
            "pip wheel --config-settings cmake.define.MPI_C_COMPILER=mpicc",
            "MPICC=mpicc pip install",
        ),
    ],
    ids=["missing", "unknown-to-pip"],
)
def test_a_wrong_choice_of_mpi_is_explained(shell, command, message):
    result = shell(f"{command} --no-deps ./checkout 2>&1")
    assert result.status != 0
    assert message in " ".join(result.stdout.split())
