"""report.html, as a real browser draws it."""

import os
import re
from collections import defaultdict
from html.parser import HTMLParser

import pytest
from profiles import PROGRAMS, profile_of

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
    assert page.tags["timeline"].count("rect") > 4 * 100
