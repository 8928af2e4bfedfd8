"""A report speaks of the user's program, once, and of nothing else."""

import re

import pytest
from corpus_cases import CORPUS, case, marked_lines

PROGRAMS = CORPUS.parent / "programs"
CHECK = ["--check"]


@pytest.mark.parametrize(
    ("source", "word"),
    [(PROGRAMS / "layers.cpp", "race on"), (PROGRAMS / "several_findings.c", "not aligned")],
)
def test_one_finding_is_printed_once_and_nothing_follows(oriel, source, word):
    result = oriel.run(oriel.compile(source, "-pthread"), "returns", pes=4, options=CHECK)
    first, *details = result.stderr.splitlines()
    assert result.status == 1 and word in first, str(result)
    assert all(line.startswith("    ") for line in details), str(result)


@pytest.mark.once
@pytest.mark.parametrize("flags", [["-O0"], ["-O0", "--check"]])
def test_users_line_shows_through_layers_with_short_names(oriel, flags):
    if oriel.sanitize and "--check" in flags:
        pytest.skip("oshcc --check cannot be combined with a sanitizer")
    source = PROGRAMS / "layers.cpp"
    result = oriel.run(oriel.compile(source, "-pthread", *flags), options=CHECK)
    (line,) = marked_lines(source, "user")
    sides = re.findall(rf"writes it .*hpp:\d+ \(called from \S*layers.cpp:{line}\)", result.stderr)
    assert len(sides) == 2, str(result)
    names = re.findall(r"#\d+ (.*) at ", result.stderr)
    assert names[0].startswith("Layer<...>::store(long*, long, "), str(result)
    assert max(map(len, names)) <= 72 and names[-1] == "work()", str(result)
    assert "compile with -g" not in result.stderr, str(result)


@pytest.mark.once
def test_regions_get_no_warning_and_others_get_one(oriel):
    result = oriel.run(oriel.compile(PROGRAMS / "regions.c"), pes=3, options=CHECK).ok()
    assert re.findall(r"(\w+): warning", result.stderr) == ["shmemx_wtime"], str(result)


@pytest.mark.once
def test_clean_run_says_when_loads_and_stores_went_unseen(oriel):
    def notes(*flags):
        program = case("race_two_writers").compile(oriel, *flags)
        result = oriel.execute(oriel.oshrun, "-np", 3, "--check", program, "fixed").ok()
        return result.stderr.count("loads and stores went unseen")

    assert notes() == 1
    assert notes("--check") == 0
