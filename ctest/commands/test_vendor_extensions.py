"""Cray's routines, and atomic sums of floats and doubles, on every route and under every tool."""

import json
import re
from pathlib import Path

import pytest

PROGRAMS = Path(__file__).parent / "programs"
JOBS = {"cray": 6, "real_sums": 3}
BETWEEN_HOSTS = {
    "channel": {},
    "channel to MPI's atomics": {"ORIEL_ATOMICS": "mpi", "ORIEL_AGGREGATE": "on"},
    "windows": {"ORIEL_ATOMICS": "mpi", "ORIEL_AGGREGATE": "off"},
}


@pytest.fixture(params=JOBS)
def run(oriel, request):
    program = oriel.compile(PROGRAMS / f"{request.param}.c")
    return lambda **job: oriel.run(program, pes=JOBS[request.param], timeout=120, **job)


@pytest.mark.sanitize
def test_on_one_host(run, path):
    run(path=path).ok()


@pytest.mark.parametrize("route", BETWEEN_HOSTS)
def test_between_hosts(run, route):
    run(simulate_hosts=2, env=BETWEEN_HOSTS[route]).ok()


@pytest.mark.once
@pytest.mark.parametrize("tool", ["--check", "--chaos=1"])
def test_the_tools_find_nothing_wrong(run, tool):
    said = run(options=[tool]).ok().stderr
    assert ("not portable" in said) or tool != "--check"


@pytest.mark.once
def test_the_checker_finds_a_sum_that_races_with_a_put(oriel, tmp_path):
    source = tmp_path / "race.c"
    source.write_text("""#include <shmem.h>
        double word;
        int main(void) {
            shmem_init();
            if (shmem_my_pe()) shmem_atomic_add(&word, 1.5, 0); else shmem_p(&word, 2.5, 0);
            shmem_finalize();
        }""")
    result = oriel.run(oriel.compile(source), options=["--check"])
    assert result.status != 0
    assert re.search(r"race.*shmemx_double_atomic_add", result.stderr, re.S)


@pytest.mark.once
@pytest.mark.parametrize(
    ("name", "routine", "calls", "moved"),
    [
        ("real_sums", "shmemx_ctx_float_atomic_add", 2 * 20 * 9, 2 * 20 * 9 * 4),
        ("cray", "shmemx_team_split_color", 6, 0),
        ("cray", "shmem_get128_nbi", 6, 6 * 16),
    ],
)
def test_the_profiler_counts_them(oriel, tmp_path, name, routine, calls, moved):
    program = oriel.compile(PROGRAMS / f"{name}.c")
    oriel.run(program, pes=JOBS[name], options=["--profile", tmp_path]).ok()
    counted = json.loads((tmp_path / "summary.json").read_text())["routines"][routine]
    assert (counted["calls"], counted["bytes"]) == (calls, moved)


@pytest.mark.once
@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        ("color", "shmemx_team_split_color: color is -2"),
        ("parent", "shmemx_team_split_color: parent_team is SHMEM_TEAM_INVALID"),
        ("private", "shmemx_alltoallv: source_sizes"),
        ("size", "shmemx_alltoallv: dest"),
    ],
)
def test_a_mistake_names_the_routine_and_the_argument(oriel, mistake, message):
    result = oriel.execute(oriel.compile(PROGRAMS / "cray.c"), mistake)
    assert result.status == 1 and message in result.stderr
