"""Jobs of several executables: globals are symmetric among the PEs of one, the heap among all."""

import pytest
from api_programs import program


def job(oriel, pes, *arguments, flags=("-DBALLAST=100000",), common=()):
    """The words after `oshrun -np 1` that start the two executables in turn."""
    kinds = (
        program(oriel, "executables", "-DKIND=0", *common),
        program(oriel, "executables", "-DKIND=1", *common, *flags),
    )
    return [word for pe in range(pes) for word in (":", "-np", 1, kinds[pe % 2], *arguments)][3:]


@pytest.mark.sanitize
@pytest.mark.one_host
def test_globals_work_within_an_executable(oriel, path):
    assert oriel.run(*job(oriel, 4), pes=1, path=path).ok().stderr == ""


@pytest.mark.once
def test_the_checker_finds_nothing_wrong(oriel):
    assert oriel.run(*job(oriel, 4), pes=1, options=["--check"]).ok().stderr == ""


@pytest.mark.once
def test_executables_of_one_layout_are_told_apart_without_a_build_id(oriel):
    same_code = ("-O0", "-Wl,--build-id=none")
    oriel.run(*job(oriel, 2, flags=(), common=same_code), pes=1).ok()


@pytest.mark.once
@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        ("put", "shmem_long_p: dest"),
        ("strided", "shmem_long_iput: dest"),
        ("constant", "shmem_long_g: source"),
        ("relocated", "shmem_long_g: source"),
        ("atomic", "shmem_long_atomic_inc: dest"),
        ("signal", "shmem_long_put_signal: sig_addr"),
        ("reduce", "shmem_long_sum_reduce: source"),
    ],
)
def test_a_global_of_another_executable_is_refused(oriel, mistake, words):
    result = oriel.run(*job(oriel, 2, mistake), pes=1)
    message = f"PE 0: {words} is a global or static variable, but PE 1 runs a different executable"
    assert result.status == 1 and message in result.stderr, result
