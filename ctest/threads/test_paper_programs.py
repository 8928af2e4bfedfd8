"""The papers' programs, run small. Each checks its own result, and says so."""

import math

import pytest

MANDELBROT = ["--width", 96, "--height", 71, "--iterations", 60, "--job", 250, "--rounds", 1]
QUICK = ["--ms", 1, "--rounds", 1]
PROGRAMS = {
    "apps/mandelbrot": (MANDELBROT, "processes threads contexts nonblocking pipelined"),
    "apps/integer_sort": (["--keys", 14, "--rounds", 2], "blocking one-context two-contexts"),
    "apps/task_counter": (["--tasks", 30, "--steps", 100, "--rounds", 1], "default private"),
    "benchmarks/threads/bandwidth": (
        [*QUICK, "--smallest", 500, "--largest", 4000, "--direction", "Duplex"],
        "put get",
    ),
    "benchmarks/threads/injection": (["--messages", 300, "--rounds", 1], "1 2"),
}


def program(oriel, name):
    return oriel.compile(f"examples/{name}.c", "-fopenmp")


def run_small(oriel, name, **how):
    arguments, rows = PROGRAMS[name]
    output = oriel.run(program(oriel, name), *arguments, **how).ok().stdout
    assert "verified" in output
    assert set(rows.split()) <= {line.split()[0] for line in output.splitlines()}


@pytest.mark.parametrize("name", PROGRAMS)
def test_program_verifies_itself(oriel, path, name):
    run_small(oriel, name, path=path, pes=3 if path == "direct" else 2)


@pytest.mark.hosts
@pytest.mark.parametrize("name", ["apps/mandelbrot", "apps/integer_sort"])
def test_program_verifies_itself_across_hosts(oriel, name):
    run_small(oriel, name, hosts=(1, 1))


@pytest.mark.once
def test_picture_shows_the_set(oriel, tmp_path):
    picture = tmp_path / "the set.ppm"
    oriel.run(program(oriel, "apps/mandelbrot"), *MANDELBROT, "--picture", picture, pes=3).ok()
    header, pixels = picture.read_bytes().split(b"255\n", 1)
    assert header == b"P6\n96 71\n"
    rows = [pixels[start : start + 3 * 96] for start in range(0, len(pixels), 3 * 96)]
    assert len(rows) == 71
    assert rows == rows[::-1]
    # On the real axis the set is -2 to 1/4, and a point is 1/30 wide.
    inside = [x for x in range(96) if rows[35][3 * x : 3 * x + 3] == bytes(3)]
    assert inside == list(range(8, 76))


@pytest.mark.once
def test_bad_option_is_named(oriel):
    result = oriel.run(program(oriel, "apps/mandelbrot"), "--threads", "many")
    assert result.status == 2
    assert "--threads cannot be 'many'" in result.stderr


@pytest.mark.once
def test_pool_sweep_has_a_row_for_each_size(oriel):
    bandwidth = program(oriel, "benchmarks/threads/bandwidth")
    sweep = oriel.root / "examples/benchmarks/threads/pool_sweep"
    output = oriel.execute(sweep, 1, oriel.oshrun, "-np", 2, bandwidth, *QUICK).ok().stdout
    rows = [line.split() for line in output.splitlines()[2:]]
    assert [row[0] for row in rows] == ["0", "1"]
    assert all(0 < float(rate) < math.inf for _, *rates in rows for rate in rates)
    assert all(len(row) == 3 for row in rows)
