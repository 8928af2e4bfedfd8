"""report.html, as a real browser draws it."""

import json
import os
import re
from collections import defaultdict
from html.parser import HTMLParser
from pathlib import Path

import pytest
from profiles import PROGRAMS, line_of, profile_of

from harness import needs

pytestmark = pytest.mark.once

AWKWARD = ["</script><img src=x>", '"a\\b"\n<!--', "é€😀 &amp;", os.fsdecode(b"bad\xff\xc3")]
AS_TEXT = [*AWKWARD[:-1], "bad\ufffd\ufffd"]


class Page(HTMLParser):
    """The tags and the texts under each element of the drawn page that has an id."""

    def __init__(self, oriel, report, scratch):
        super().__init__()
        self.tags, self.texts, self.section = defaultdict(list), defaultdict(list), None
        needs.tools("chromium")
        flags = ["--headless", "--no-sandbox", "--disable-gpu", "--window-size=1280,1000"]
        flags += ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"]
        flags += [f"--user-data-dir={scratch}", "--enable-logging=stderr", "--dump-dom"]
        result = oriel.execute("chromium", *flags, report.as_uri()).ok()
        assert "CONSOLE" not in result.stderr
        self.feed(result.stdout)

    def handle_starttag(self, tag, attributes):
        self.section = dict(attributes).get("id", self.section)
        self.tags[self.section].append(tag)

    def handle_data(self, text):
        if text.strip():
            self.texts[self.section].append(text)


def test_the_page_shows_the_counts_and_keeps_arguments_as_text(oriel, tmp_path):
    program = tmp_path / "<b>known"
    program.symlink_to(oriel.compile(PROGRAMS / "known.c"))
    profile = profile_of(oriel, tmp_path / "out", program, *AWKWARD, pes=4)
    assert (profile.summary["program"], profile.summary["arguments"]) == (str(program), AS_TEXT)
    report = profile.folder / "report.html"
    assert not re.search(r"<(link|img|iframe)|<script[^>]*src|url\(|@import", report.read_text())

    page = Page(oriel, report, tmp_path / "browser")
    assert page.tags["command"] == ["h1"]
    assert page.texts["command"] == [" ".join(f"'{word}'" for word in [program, *AS_TEXT])]
    assert page.texts["traffic"][:4] == ["48 B", "964 B", "44 B", "155 B"]
    assert set(profile.summary["routines"]) <= set(page.texts["routines"])
    assert "1 KiB" in page.texts["sizes"]
    for pe in profile.summary["pes"]:
        shown = [float(text[:-1]) for text in page.texts["waiting"] if re.match(r"[\d.]+%", text)]
        share = 100 * pe["waiting_ns"] / pe["profiled_ns"]
        assert shown[5 + pe["pe"]] == pytest.approx(share, abs=0.51)  # after the axis's five
    assert "canvas" in page.tags["timeline"]


@pytest.mark.usefixtures("with_lines")
def test_the_page_narrows_to_a_region_and_keeps_names_and_lines_as_text(oriel, tmp_path):
    name = AWKWARD[0]
    source = tmp_path / "<img src=x>.c"
    source.write_text((PROGRAMS / "sites.c").read_text().replace("in store", name))
    program = oriel.compile(source)
    profile = profile_of(oriel, tmp_path / "out", program, name, pes=3, simulate_hosts=2)
    choose = """<script>
        const select = document.querySelector("select");
        select.value = [...select.options].find((option) => option.text.includes("img")).value;
        select.onchange();</script>"""
    report = tmp_path / "narrowed.html"
    report.write_text((profile.folder / "report.html").read_text() + choose)

    page = Page(oriel, report, tmp_path / "browser")
    assert not any("img" in tags for tags in page.tags.values())
    assert name in page.texts["regions"]
    assert f"shmem_p(words, 1L, pe); // {name}" in page.texts["sites"]
    assert f"{source.name}:{line_of('sites.c', 'in store')} in store" in "".join(
        page.texts["sites"]
    )
    routines = [text for text in page.texts["routines"] if text.startswith("shmem_")]
    assert sorted(routines) == ["shmem_long_g", "shmem_long_p"]
    assert page.texts["traffic"][:5] == ["16 B", "24 B", "48 B", "host 0", "host 1"]


def test_a_summary_from_the_first_release_keeps_its_fields_and_its_page(oriel, tmp_path):
    """Oriel 0.1.0 wrote it for programs/known.c."""
    text = (Path(__file__).with_name("stored") / "summary-0.1.0.json").read_text()
    profile = profile_of(oriel, tmp_path / "out", oriel.compile(PROGRAMS / "known.c"), pes=4)
    expect_same_fields(json.loads(text), profile.summary)

    report = tmp_path / "stored.html"
    page, summary = (
        (profile.folder / name).read_text() for name in ("report.html", "summary.json")
    )
    assert summary in page
    report.write_text(page.replace(summary, text))
    page = Page(oriel, report, tmp_path / "browser")
    assert page.texts["traffic"][:4] == ["48 B", "964 B", "44 B", "155 B"]
    assert "89%" in page.texts["tiles"]


def expect_same_fields(old, new, key=""):
    """All but times and the circumstances of the run must be equal."""
    assert type(old) is type(new), key
    if isinstance(old, dict):
        for name in old:
            expect_same_fields(old[name], new[name], key if "_ns" in key else name)
    elif key == "pes":
        for pair in zip(old, new, strict=True):
            expect_same_fields(*pair)
    elif not re.search("_ns|^(oriel_version|program|started|host|oversubscribed)$", key):
        assert old == new, key
