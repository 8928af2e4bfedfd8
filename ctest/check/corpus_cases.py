"""The wrong programs, and what is expected of a report."""

import re
from pathlib import Path

import pytest

CORPUS = Path(__file__).parent / "corpus"


class Case:
    """Reads the comments that corpus.h describes."""

    def __init__(self, source):
        self.source = source
        text = source.read_text()
        self.says = re.findall(r"^// says: (.*)", text, re.M)
        self.cures = re.findall(r"^// cure: (.*)", text, re.M)
        self.never_says = re.findall(r"^// never: (.*)", text, re.M)
        self.flags = " ".join(re.findall(r"^// flags: (.*)", text, re.M)).split()
        self.pes = int((re.findall(r"^// pes: (.*)", text, re.M) or [2])[0])
        self.shows_under_chaos = "\n// chaos\n" in text
        self.lines = {n for n, line in enumerate(text.splitlines(), 1) if line.endswith("// <-")}

    def compile(self, oriel, *more_flags):
        flags = dict.fromkeys([*self.flags, *more_flags])
        if "--check" in flags and oriel.sanitize:
            pytest.skip("oshcc --check cannot be combined with a sanitizer")
        return oriel.compile(self.source, "-pthread", *flags)

    def expect_report(self, result):
        assert result.status != 0, str(result)
        assert re.search(r"^oriel: PE \d+: \w+: ", result.stderr, re.M), str(result)
        for words in self.says + self.cures:
            assert words in result.stderr, str(result)
        for words in self.never_says:
            assert words not in result.stderr, str(result)
        named = re.findall(rf"\b{self.source.name}:(\d+)", result.stderr)
        assert set(map(int, named)) >= self.lines, str(result)


def case(name):
    return Case(CORPUS / f"{name}.c")


def without_pointer_gap(text):
    """Drops a summary that names only shmem_ptr, which a program without instrumentation gets."""
    gaps = r"(    accesses through shmem_ptr.*\n|    accesses that race unless.*\n)+(?!    )"
    return re.sub(rf"^oriel: .* went unchecked:\n{gaps}", "", text, flags=re.M)


def expect_silence(result):
    assert "oriel:" not in result.ok().stderr, str(result)


def marked_lines(source, word):
    """The numbers of the lines whose closing comment has this word."""
    lines = enumerate(source.read_text().splitlines(), 1)
    return [number for number, line in lines if word in line.partition(" // ")[2].split()]


def expect_verdicts(oriel, source, program, options=(), lines=None, gaps=(), **where):
    """Each marked line races with no other finding. The corrected twin passes --strict, or else
    its summary names just these `gaps`."""
    wrong = oriel.run(program, options=["--check", "--keep-going", *options], **where)
    lines = lines or marked_lines(source, "races")
    reports = re.split(r"^oriel: PE \d+: \w+: race on", wrong.stderr, flags=re.M)[1:]
    named = [
        {int(n) for n in re.findall(rf"\b{source.name}:(\d+)", text)} & set(lines)
        for text in reports
    ]
    assert wrong.status == 1 and all(named), str(wrong)
    assert set().union(*named) == set(lines), str(wrong)
    if gaps:
        said = oriel.run(program, "fixed", options=["--check", *options], **where).ok().stderr
        named_gaps = re.findall(r"^    \S.*", said, re.M)
        assert said.count("oriel:") == 1 and len(named_gaps) == len(gaps), said
        assert all(gap in said for gap in gaps), said
        return
    expect_silence(oriel.run(program, "fixed", options=["--check", "--strict", *options], **where))
