"""Starting and ending a job."""

import pytest
from api_programs import program


@pytest.fixture
def life_cycle(oriel, path):
    def run(*arguments, **job):
        return oriel.run(program(oriel, "life_cycle"), *arguments, path=path, timeout=30, **job)

    return run


@pytest.mark.parametrize("pes", [1, pytest.param(3, marks=pytest.mark.sanitize)])
def test_init_nests_and_repeats(life_cycle, pes):
    result = life_cycle("nest_and_repeat", pes=pes, env={"SHMEM_SYMMETRIC_SIZE": "1m"})
    assert result.ok().stderr == ""


@pytest.mark.sanitize
def test_start_pes_finalizes_at_exit(life_cycle):
    assert life_cycle("without_finalize").ok().stderr == ""


def test_finalize_in_an_exit_handler(life_cycle):
    assert life_cycle("finalize_in_exit_handler").ok().stderr == ""


@pytest.mark.parametrize(
    ("pes", "status"), [(5, 7), pytest.param(2, 0, marks=pytest.mark.sanitize)]
)
def test_global_exit_ends_all_pes_with_their_output(life_cycle, pes, status):
    result = life_cycle("global_exit", status, pes=pes)
    assert result.status == status, result
    assert "expected" not in result.stderr
    # Open MPI 5's launcher sometimes passes an unfinished line on through standard error.
    output = result.stdout + result.stderr
    for pe in range(pes):
        assert f"unflushed {pe};" in output, result


def test_one_of_several_global_exits_wins(life_cycle):
    result = life_cycle("all_exit", 4, pes=3)
    assert result.status in (4, 5, 6), result


def test_status_after_finalize_is_the_jobs(life_cycle):
    result = life_cycle("return_status", 3)
    assert result.status == 3, result
    assert "finalize" not in (result.stdout + result.stderr).lower()


@pytest.mark.parametrize("first_to_end", ["mpi", "shmem"])
@pytest.mark.parametrize("first_to_start", ["mpi", "shmem"])
def test_mpi_starts_and_ends_in_either_order(oriel, path, first_to_start, first_to_end):
    oriel.run(program(oriel, "with_mpi"), first_to_start, first_to_end, path=path).ok()
