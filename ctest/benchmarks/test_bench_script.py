"""scripts/bench: one small real run, and its arithmetic and reports on stored results."""

import json
import shutil

import pytest

pytestmark = pytest.mark.once


def bench(oriel, output, *arguments, root=None):
    script = (root or oriel.root) / "scripts" / "bench"
    return oriel.execute(script, "--build", oriel.build, "--output", output, *arguments)


def series(kind, row, size, values):
    return {
        "contender": {"oriel": "Oriel on MPICH 4", "peer": "Other"}[kind],
        "kind": kind,
        "mpi": "MPICH 4" if kind == "oriel" else "",
        "row": row,
        "size": size,
        "pes": 2,
        "unit": "ns",
        "values": values,
    }


def store(folder, group, *all_series, version=1):
    heading = {"name": group, "title": group, "machine": "a machine", "date": "2026-01-02"}
    document = {"format": version, **heading, "series": all_series}
    (folder / f"{group}.json").write_text(json.dumps(document))


def line_of(text, start):
    (line,) = (line for line in text.splitlines() if line.startswith(f"| {start}"))
    return [cell.strip() for cell in line.strip("|").split("|")]


def test_a_run_alternates_oriel_and_the_floor_and_stores_the_values(oriel, tmp_path):
    output = tmp_path / "my results"
    selection = ("--only", "Sync", "--rows", "pingpong", "--rounds", "2", "--peer", "none")
    result = bench(oriel, output, "--quick", *selection)
    result.ok()
    assert "round 2 of 2" in result.stderr
    stored = json.loads((output / "sync.json").read_text())
    assert stored["format"] == 1
    by_kind = {s["kind"]: s["values"] for s in stored["series"]}
    assert {kind: len(values) for kind, values in by_kind.items()} == {
        "oriel": 2,
        "shared memory": 2,
    }
    ratios = [a / b for a, b in zip(by_kind["oriel"], by_kind["shared memory"], strict=True)]
    (target,) = stored["targets"]
    assert target["figure"] == pytest.approx(sum(ratios) / 2)
    assert line_of(result.stdout, "ping-pong")[1] == "Oriel / bare ≤ 1.15"


@pytest.mark.parametrize("floor", ["mpi", "shared"])
@pytest.mark.parametrize("program", ["rma", "collectives"])
def test_the_floors_have_all_that_their_programs_call(oriel, floor, program):
    sources = oriel.root / "examples/benchmarks"
    flags = [f"-I{sources / 'floor' / floor}", "-Werror=implicit-function-declaration"]
    compilers = {"MPICH_CC": oriel.cc, "OMPI_CC": oriel.cc}
    oriel.execute(
        oriel.mpicc, *flags, "-fsyntax-only", sources / f"{program}.c", env=compilers
    ).ok()


def test_ratios_pair_the_rounds_and_misses_are_marked(oriel, tmp_path):
    store(
        tmp_path,
        "latency",
        series("oriel", "fetch_add", 8, [4, 5, 10]),
        series("peer", "fetch_add", 8, [40, 45, 50]),
        series("oriel", "g", 8, [100, 100, 100]),
        series("peer", "g", 8, [1400, 1400, 1400]),
    )
    result = bench(oriel, tmp_path, "--saved", "--quick")
    result.ok()
    assert line_of(result.stdout, "fetch_add")[3:] == ["5 ns ±30%", "45 ns ±6%"]
    assert line_of(result.stdout, "fetch-add")[1:] == ["peer / Oriel ≥ 8", "9 (5 ns vs 45 ns)"]
    assert line_of(result.stdout, "`long_g`")[2] == "**14, missed** (100 ns vs 1.4 µs)"


def test_each_row_is_set_against_the_baseline_and_a_slower_one_is_marked(oriel, tmp_path):
    def both(row, new, old):
        before = {**series("oriel", row, 8, old), "kind": "another build of oriel"}
        return series("oriel", row, 8, new), {**before, "contender": "baseline on MPICH 4"}

    store(tmp_path, "latency", *both("p", [4, 9, 30], [8, 18, 20]))
    store(tmp_path, "sync", *both("lock", [110], [100]))
    text = bench(oriel, tmp_path, "--saved", "--quick").ok().stdout
    assert line_of(text, "latency")[4] == "0.5 (9 ns vs 18 ns)"
    assert line_of(text, "sync")[4] == "**1.1, slower** (110 ns vs 100 ns)"


def test_counts_are_held_to_their_bounds_from_both_sides(oriel, tmp_path):
    rows = (series("oriel", row, 8, [n]) for row, n in (("updates", 50), ("alltoall", 1)))
    store(tmp_path, "counts", *({**row, "pes": 256, "unit": "count"} for row in rows))
    text = bench(oriel, tmp_path, "--saved", "--quick").ok().stdout
    assert line_of(text, "random updates")[1:] == ["Oriel ≥ 100", "**50, missed**"]
    assert line_of(text, "all-to-all")[1:] == ["Oriel ≤ 2", "1"]


def test_the_worst_size_is_set_against_the_active_set_form(oriel, tmp_path):
    times = {8: 10, 1024: 200, 65536: 50}
    store(
        tmp_path,
        "collectives",
        *(series("oriel", "team_broadcast", size, [time]) for size, time in times.items()),
        *(series("peer", "broadcast", size, [100]) for size in times),
    )
    text = bench(oriel, tmp_path, "--saved", "--quick").ok().stdout
    assert line_of(text, "broadcast, team")[2] == "**0.5, missed** (200 ns vs 100 ns at 1 KiB)"


@pytest.fixture
def page(oriel, tmp_path):
    """An empty page in a copy of the scripts' tree."""
    pytest.importorskip("matplotlib")
    shutil.copytree(oriel.root / "scripts", tmp_path / "scripts")
    (tmp_path / "docs").mkdir()
    return tmp_path / "docs" / "performance.md"


def test_docs_get_plain_figures_in_the_measured_blocks_alone(oriel, tmp_path, page):
    kept = "<!-- bench: one-host -->\nolder\n<!-- end -->\n"
    page.write_text(f"{kept}<!-- bench: cluster -->\nstale\n<!-- end -->\n")
    ours = (series("oriel", row, 8, [3000]) for row in ("get", "sum_8"))
    peers = (series("peer", row, 8, [1000]) for row in ("get", "sum_8"))
    store(tmp_path, "hosts-network", *ours, *peers)
    refused = bench(oriel, tmp_path, "--saved", "--docs", root=tmp_path)
    assert refused.status == 2 and "Run --only hosts-mates" in refused.stderr
    assert "stale" in page.read_text()
    store(tmp_path, "hosts-mates")
    bench(oriel, tmp_path, "--saved", "--docs", root=tmp_path).ok()
    assert page.read_text() == kept + (
        "<!-- bench: cluster -->\n"
        "| Operation    | Oriel on MPICH 4 | Other |\n"
        "| ------------ | ---------------- | ----- |\n"
        "| network: get | 3 µs             | 1 µs  |\n"
        "\nMeasured on 2026-01-02: a machine.\n"
        "<!-- end -->\n"
    )


def test_docs_get_the_plots_of_the_measured_groups(oriel, tmp_path, page):
    page.write_text("![](performance/collectives.png) ![](performance/strided.png)\n")
    store(tmp_path, "collectives", *(series("oriel", "sum", n, [n]) for n in (8, 1024, 65536)))
    bench(oriel, tmp_path, "--saved", "--docs", root=tmp_path).ok()
    (plot,) = (page.parent / "performance").iterdir()
    assert plot.name == "collectives.png" and plot.read_bytes().startswith(b"\x89PNG")


def test_results_of_another_format_are_refused(oriel, tmp_path):
    store(tmp_path, "latency", version=2)
    result = bench(oriel, tmp_path, "--saved")
    assert result.status == 2
    assert "has format 2" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--only", "latnecy"], "--only takes one-host, two-hosts, latency"),
        (["--only", "gups", "--rows", "put"], "--rows takes gups; not 'put'"),
        (["--sizes", "8,12"], "multiples of 8"),
        (["--peer", "/no/oshcc"], "there is no such compiler"),
        (["--build", "/no/build"], "/no/build is no build of Oriel"),
    ],
)
def test_bad_options_are_named(oriel, tmp_path, arguments, message):
    result = bench(oriel, tmp_path, *arguments)
    assert result.status == 2
    assert message in result.stderr
