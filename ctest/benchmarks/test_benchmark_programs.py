"""Each benchmark program, run tiny: it prints every row, and notices wrong data."""

import pytest

FOLDER = "examples/benchmarks"
SIZES = (8, 4096)
TINY = ("--sizes", "8,4K", "--ms", "0.02")
MOVERS = "sum broadcast collect fcollect alltoall"
# For each program, the rows that take the sizes and the rows that have one size.
ROWS = {
    "rma": ("put put_stream put_burst get iput iget put_global", "p p_stream g fetch_add n_pes"),
    "sync": ("pingpong", "lock"),
    "collectives": (
        MOVERS + "".join(f" team_{row}" for row in MOVERS.split()),
        "barrier_all barrier team_sync",
    ),
    "gups": ("gups", ""),
    "stencil": ("stencil", ""),
    "scatter": ("", "scatter_put scatter_add batch_put batch_add"),
    "cluster": (
        "",
        "put_quiet static_put get fetch_add compare_swap lock put_rate add_rate get_rate handoff "
        "barrier sum_8",
    ),
    "messages": ("am_send am_reply", ""),
    "progress": ("", "busy_atomic compute"),
}


def values(result):
    lines = (line.split() for line in result.stdout.splitlines() if not line.startswith("#"))
    return {(row, int(size)): float(value) for row, size, value, _ in lines}


@pytest.mark.parametrize("name", ROWS)
def test_program_prints_a_time_for_every_row(oriel, name):
    pes = 4 if name == "stencil" else 3  # A 2 x 2 grid has halos in both directions.
    result = oriel.run(oriel.compile(f"{FOLDER}/{name}.c"), *TINY, pes=pes)
    result.ok()
    sized, fixed = (rows.split() for rows in ROWS[name])
    expected = {(row, size) for row in sized for size in SIZES} | {(row, 8) for row in fixed}
    assert set(values(result)) == expected
    assert min(values(result).values()) > 0


@pytest.mark.once
def test_counts_program_sees_the_messages_between_hosts(oriel):
    program = oriel.compile(f"{FOLDER}/counts.c")
    counts = values(oriel.run(program, pes=4, options=["--simulate-hosts", "2"]).ok())
    assert 1 < counts["updates", 8] < 20000
    assert 1 <= counts["alltoall", 8] <= 4
    assert counts["barrier", 8] >= 1 and counts["start_messages", 8] >= 1
    assert 0 < counts["mpi_memory", 8] < counts["final_memory", 8]


@pytest.mark.once
def test_heap_program_prints_its_rows(oriel):
    result = oriel.run(oriel.compile(f"{FOLDER}/heap.c"), "--sizes", "64", "--ms", "0.02")
    result.ok()
    assert set(values(result)) == {
        ("untouched", 16 << 20),
        ("replace_few", 64),
        ("replace_any", 64),
    }


@pytest.mark.once
@pytest.mark.parametrize(
    ("name", "row"), [("rma", "put"), ("gups", "gups"), ("stencil", "stencil")]
)
def test_a_library_that_loses_data_fails_the_benchmark(oriel, name, row):
    faults = oriel.root / "ctest/benchmarks/programs/lossy_library.c"
    result = oriel.run(oriel.compile(f"{FOLDER}/{name}.c", faults), *TINY, row)
    assert result.status != 0
    assert f"{row} of size 8 gave wrong data" in result.stderr
    assert not values(result)


@pytest.mark.once
@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["putt"], "no such row or option: putt"), (["--sizes", "12"], "multiples of 8")],
)
def test_bad_arguments_are_named(oriel, arguments, message):
    result = oriel.run(oriel.compile(f"{FOLDER}/rma.c"), *arguments)
    assert result.status == 2
    assert message in result.stderr
