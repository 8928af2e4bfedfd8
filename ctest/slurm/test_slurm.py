"""Jobs under a real Slurm, on one node."""

import re

import pytest

from harness import slurm

pytestmark = pytest.mark.slurm

# `sbatch --wait` looks too seldom.
SUBMIT = """
job=$(sbatch --parsable --ntasks=3 --output=job.out job.sh "$@") || exit
while [[ $(squeue --noheader --jobs="$job") ]]; do sleep 0.05; done
cat job.out
[[ $(scontrol show job "$job") =~ \\ ExitCode=([0-9]+):0 ]] && exit "${BASH_REMATCH[1]}"
"""


@pytest.fixture(autouse=True)
def needs_slurm():
    slurm.require()


@pytest.fixture
def srun(oriel):
    if oriel.mpi not in ("mpich", "openmpi"):
        pytest.skip("the --mpi value for this MPI is not known")
    return "srun --mpi=" + ("pmi2" if oriel.mpi == "mpich" else "pmix")


@pytest.fixture
def program(oriel):
    return oriel.compile("ctest/endings/programs/endings.c")


def files(folder):
    return [file.read_text() for file in sorted(folder.glob("out.*"))]


@pytest.mark.parametrize(
    ("arguments", "status", "finished", "message"),
    [
        ("running finalize 0 finalize", 0, True, None),
        ("running exit 0 pause", 0, True, None),
        ("finalized _exit 0 pause", 0, True, None),
        ("finalized exit 3 pause", 3, True, None),
        ("running global_exit 0 sleep", 0, False, None),
        ("running global_exit 7 sleep", 7, False, None),
        ("running signal_in_mpi 7 sleep", 7, False, None),
        ("running exit 3 wait", 3, False, None),
        ("running exit 0 barrier", 1, False, "needs PE 2, which has already exited"),
        ("running kill 0 sleep", 137, False, "task 2: Killed"),
    ],
)
def test_srun_gives_the_status_of_each_ending(
    oriel, srun, program, tmp_path, arguments, status, finished, message
):
    if "_exit" in arguments and oriel.platform != "linux":
        pytest.skip("POSIX has no way to see this")
    command = slurm.command(f'{srun} -n 3 "$@"')
    result = oriel.execute(*command, program, *arguments.split(), cwd=tmp_path, timeout=30)
    assert result.status == status, result
    assert files(tmp_path)[:2] == ["started\n" + "finished\n" * finished] * 2, result
    if message:
        assert message in result.stderr, result
    else:
        assert not re.sub(r"srun: error: .* Exited with exit code \d+\n", "", result.stderr), result


@pytest.mark.parametrize(
    "line", ['{srun} "$@"', '"{oshrun}" -np "$SLURM_NTASKS" "$@"'], ids=["srun", "oshrun"]
)
def test_a_batch_script_starts_one_job(oriel, srun, program, tmp_path, line):
    line = line.format(srun=srun, oshrun=oriel.oshrun)
    (tmp_path / "job.sh").write_text(f"#!/bin/sh\n{line}\n")
    arguments = ["finalized", "exit", 0, "pause"]
    result = oriel.execute(*slurm.command(SUBMIT), program, *arguments, cwd=tmp_path, timeout=30)
    assert files(tmp_path) == ["started\nfinished\n"] * 2 + ["started\n"], result
    assert result.ok().stdout == ""
