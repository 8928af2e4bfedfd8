"""What the checker makes of types: names, warnings, and the causes of bad addresses."""

import json
import re
from pathlib import Path

import pytest
from corpus_cases import expect_silence, marked_lines

from harness import needs

pytestmark = pytest.mark.once

PROGRAMS = Path(__file__).with_name("programs")
SLIPS = PROGRAMS / "slips.c"
FORTRAN_SLIPS = PROGRAMS / "slips.f90"
BAD_ADDRESSES = PROGRAMS / "bad_addresses.cpp"
# A small heap is very unlikely to cover an address of the other PE's.
SMALL_HEAP = {"SHMEM_SYMMETRIC_SIZE": "1m"}


@pytest.fixture(scope="module", autouse=True)
def variables_are_in_their_places(oriel):
    if oriel.sanitize:
        pytest.skip("a sanitizer moves local variables")


def expect_marked_reports(result, source):
    """Each line with a comment "<- words" has one report, which has the words. No other has any."""
    lines = enumerate(source.read_text().splitlines(), 1)
    expected = {n: line.partition(" <- ")[2] for n, line in lines if re.search("(//|!) <- ", line)}
    found = {}
    for report in re.split(r"^oriel: ", result.stderr, flags=re.M)[1:]:
        if line := re.search(rf"^    (?:PE .* )?at \S*{source.name}:(\d+)", report, re.M):
            assert found.setdefault(int(line[1]), report) is report, str(result)
    assert found.keys() == expected.keys(), str(result)
    for line, words in expected.items():
        assert words in found[line], str(result)


def expect_error(result, source, word, *phrases):
    lines = enumerate(source.read_text().splitlines(), 1)
    marked = {str(number) for number, line in lines if re.search(f"(//|!) {word}$", line)}
    assert result.status != 0 and marked, str(result)
    assert marked <= set(re.findall(rf"{source.name}:(\d+)", result.stderr)), str(result)
    assert all(phrase in result.stderr for phrase in phrases), str(result)


def slips(oriel, level="-O0"):
    return oriel.compile(SLIPS, "--check", level, "-Wno-sizeof-pointer-memaccess")


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_each_slip_gets_a_warning_whose_advice_gives_a_right_program(oriel, level):
    program = slips(oriel, level)
    expect_marked_reports(oriel.run(program, pes=4).ok(), SLIPS)
    expect_silence(oriel.run(program, "fixed", pes=4, options=["--strict"]))


def test_slips_are_found_between_hosts(oriel):
    result = oriel.run(slips(oriel), pes=4, simulate_hosts=2).ok()
    for words in ("lost update", "different orders", "is all zeros"):
        assert words in result.stderr, str(result)


@pytest.mark.parametrize("flags", ["--check -O0", "-O2"])
def test_right_code_that_looks_like_a_slip_gets_no_warning(oriel, flags):
    program = oriel.compile(PROGRAMS / "look_alikes.c", *flags.split(), "-fno-strict-aliasing")
    expect_silence(oriel.run(program, pes=4, options=["--check"]))


def test_warnings_fail_a_strict_run_unless_they_are_suppressed(oriel, tmp_path):
    report, suppressions = tmp_path / "report.sarif", tmp_path / "suppressions"
    suppressions.write_text("suspicious:*_*\n")
    result = oriel.run(slips(oriel), pes=4, options=["--strict", "--report", report])
    assert result.status == 1, str(result)
    results = json.loads(report.read_text())["runs"][0]["results"]
    assert len(results) == len(marked_lines(SLIPS, "<-"))
    assert {(each["ruleId"], each["level"]) for each in results} == {("suspicious", "error")}
    result = oriel.run(slips(oriel), pes=4, options=["--strict", "--suppress", suppressions]).ok()
    assert "warning" not in result.stderr, str(result)


def test_memory_is_named_as_the_program_names_it(oriel):
    source = PROGRAMS / "element_names.cpp"
    result = oriel.run(oriel.compile(source, "-O0"), options=["--keep-going"])
    expect_marked_reports(result, source)
    (allocation,) = marked_lines(source, "allocates")
    assert re.search(rf"`values\[99\]` .*{source.name}:{allocation}\b", result.stderr), str(result)


@pytest.mark.parametrize(
    ("mistake", "phrases"),
    [
        ("fetched", ["'s symmetric memory", "copies `copy.items`", "send an index"]),
        ("container", ["SIGSEGV", "'s private memory", "copies `taken->items`", "send an index"]),
        ("swapped", ["local variable `items`", "`inbox`, is symmetric", "Declare it static"]),
        ("vector", ["`numbers`", "Allocate it with shmem_malloc"]),
        ("ampersand", ["the address of the pointer `block`", "Pass the pointer itself"]),
        ("interior", ["8 bytes into `block` (the block from shmem_calloc at"]),
        ("bytes", ["`inbox[0]` to `inbox[15]`", "counts elements, not bytes"]),
    ],
)
def test_a_bad_address_gets_its_cause(oriel, mistake, phrases):
    is_random = Path("/proc/sys/kernel/randomize_va_space").read_text().strip() != "0"
    if mistake in ("fetched", "container") and not is_random:
        pytest.skip("all PEs have the same addresses")
    program = oriel.compile(BAD_ADDRESSES, "-O0", "-fPIE", "-pie")
    result = oriel.run(program, mistake, options=["--check"], env=SMALL_HEAP)
    expect_error(result, BAD_ADDRESSES, mistake, *phrases)


def test_the_advice_for_bad_addresses_gives_a_right_program(oriel):
    program = oriel.compile(BAD_ADDRESSES, "-O0", "-fPIE", "-pie")
    expect_silence(oriel.run(program, "fixed", options=["--check"]))


@pytest.fixture(scope="module", params=["-O0", "-O2"])
def fortran_slips(oriel, request, tmp_path_factory):
    oshfort, folder = oriel.build / "bin" / "oshfort", tmp_path_factory.mktemp("slips")
    if not oshfort.exists():
        needs.unavailable("this build has no Fortran interface")
    oriel.execute(oshfort, "--check", request.param, FORTRAN_SLIPS, cwd=folder, timeout=120).ok()
    return folder / "a.out"


def test_slips_in_fortran(oriel, fortran_slips):
    expect_marked_reports(oriel.run(fortran_slips).ok(), FORTRAN_SLIPS)
    expect_silence(oriel.run(fortran_slips, "fixed", options=["--strict"]))


@pytest.mark.parametrize(
    ("mistake", "phrases"),
    [
        ("section", ["source is not symmetric: it is a temporary copy", "iput or iget"]),
        ("unfinished", ["dest is a temporary copy", "iput or iget"]),
        ("allocatable", ["source is not symmetric: it is in "]),
        ("race", ["copy of `grid(3,2)` (in the block from"]),
        ("dirty", [": shmem_real8_sum_to_all: pSync(1) is 3:"]),
        ("bounds", ["copy of `table(0,3)`"]),
    ],
)
def test_errors_in_fortran(oriel, fortran_slips, mistake, phrases):
    expect_error(oriel.run(fortran_slips, mistake), FORTRAN_SLIPS, mistake, *phrases)
