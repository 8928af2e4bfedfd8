"""Each wrong program is reported at its lines, and its corrected twin is not reported at all."""

import re
from pathlib import Path

import pytest
from harness import needs

CORPUS = Path(__file__).parent / "corpus"


class Case:
    """Reads the comments that corpus.h describes."""

    def __init__(self, source):
        self.source = source
        text = source.read_text()
        self.says = re.findall(r"^// says: (.*)", text, re.M)
        self.flags = " ".join(re.findall(r"^// flags: (.*)", text, re.M)).split()
        self.pes = int((re.findall(r"^// pes: (.*)", text, re.M) or [2])[0])
        self.shows_under_chaos = "\n// chaos\n" in text
        self.lines = {n for n, line in enumerate(text.splitlines(), 1) if line.endswith("// <-")}

    def compile(self, oriel):
        if "--check" in self.flags and oriel.sanitize:
            pytest.skip("oshcc --check cannot be combined with a sanitizer")
        return oriel.compile(self.source, "-pthread", *self.flags)

    def expect_report(self, result):
        assert result.status != 0, str(result)
        assert re.search(r"^oriel: PE \d+: \w+: ", result.stderr, re.M), str(result)
        for words in self.says:
            assert words in result.stderr, str(result)
        named = re.findall(rf"\b{self.source.name}:(\d+)", result.stderr)
        assert set(map(int, named)) >= self.lines, str(result)


def case(name):
    return Case(CORPUS / f"{name}.c")


def expect_silence(result):
    assert "oriel:" not in result.ok().stderr, str(result)


@pytest.fixture(autouse=True)
def lines_can_be_found(oriel):
    if oriel.platform != "linux":
        pytest.skip("only the Linux build finds lines and names")
    needs.tools("addr2line")


@pytest.mark.once
@pytest.mark.parametrize("name", sorted(source.stem for source in CORPUS.glob("*.c")))
def test_bug_is_found_and_twin_is_clean(oriel, name):
    wrong = case(name)
    program = wrong.compile(oriel)
    wrong.expect_report(oriel.run(program, pes=wrong.pes, options=["--check"], timeout=20))
    expect_silence(oriel.run(program, "fixed", pes=wrong.pes, options=["--check"], timeout=20))
