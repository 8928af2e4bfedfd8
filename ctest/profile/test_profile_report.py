"""report.html, as a real browser draws it."""

import json
import os
import re
from pathlib import Path

import pytest
from profiles import PROGRAMS, line_of, profile_of

from harness.browser import DESKTOP, PAPER, PHONE, cut_off, texts

pytestmark = pytest.mark.once

AWKWARD = ["</script><img src=x>", '"a\\b"\n<!--', "é€😀 &amp;", os.fsdecode(b"bad\xff\xc3")]
AS_TEXT = [*AWKWARD[:-1], "bad\ufffd\ufffd"]
PUTS = "puts #1 & 100% <b>"


@pytest.fixture(scope="module")
def regions(oriel, tmp_path_factory):
    program = oriel.compile(PROGRAMS / "regions.c")
    return profile_of(oriel, tmp_path_factory.mktemp("regions"), program, "x" * 200, pes=2)


def choose(page, region):
    page.select_option("select", label=region)
    expect_region(page, region)


def expect_region(page, region):
    """The table of regions has the one in bold that the page has drawn."""
    drawn = "name => (document.querySelector('#regions b')?.textContent ?? 'the whole run') == name"
    page.wait_for_function(drawn, arg=region)
    assert texts(page, "option:checked") == [region]


def readouts(page, chart):
    """What the keyboard reads along the chart's first row."""
    page.focus(f"#{chart} svg")
    page.keyboard.press("Home")
    read = [page.inner_text("#tip")]
    while True:
        page.keyboard.press("ArrowRight")
        if (tip := page.inner_text("#tip")) == read[-1]:
            return read
        read.append(tip)


def test_the_page_shows_the_counts_and_keeps_arguments_as_text(oriel, chromium, tmp_path):
    program = tmp_path / "<b>known"
    program.symlink_to(oriel.compile(PROGRAMS / "known.c"))
    profile = profile_of(oriel, tmp_path / "out", program, *AWKWARD, pes=4)
    assert (profile.summary["program"], profile.summary["arguments"]) == (str(program), AS_TEXT)
    report = profile.folder / "report.html"
    assert not re.search(r"<(link|img|iframe)|<script[^>]*src|url\(|@import", report.read_text())

    with chromium.open(report) as page:
        assert texts(page, "#command *") == []
        assert texts(page, "#command") == [" ".join(f"'{word}'" for word in [program, *AS_TEXT])]
        assert texts(page, "#traffic text")[:4] == ["48 B", "964 B", "44 B", "155 B"]
        assert set(profile.summary["routines"]) == set(texts(page, "#routines td:first-child"))
        assert "1 KiB" in texts(page, "#sizes text")
        label, *shown = texts(page, "#waiting .value")
        shares = [100 * pe["waiting_ns"] / pe["profiled_ns"] for pe in profile.summary["pes"]]
        assert label == "waiting"
        assert [float(text[:-1]) for text in shown] == pytest.approx(shares, abs=0.51)


@pytest.mark.usefixtures("with_lines")
def test_the_page_narrows_to_a_region_and_keeps_names_and_lines_as_text(oriel, chromium, tmp_path):
    name = AWKWARD[0]
    source = tmp_path / "<img src=x>.c"
    source.write_text((PROGRAMS / "sites.c").read_text().replace("in store", name))
    program = oriel.compile(source)
    profile = profile_of(oriel, tmp_path / "out", program, name, pes=3, simulate_hosts=2)
    with chromium.open(profile.folder / "report.html") as page:
        choose(page, name)
        assert page.locator("img").count() == 0
        assert f"shmem_p(words, 1L, pe); // {name}" in texts(page, "#sites code")
        place = f"{source.name}:{line_of('sites.c', 'in store')} in store"
        assert place in page.inner_text("#sites")
        assert sorted(texts(page, "#routines td:first-child")) == ["shmem_long_g", "shmem_long_p"]
        assert texts(page, "#traffic text")[:5] == ["16 B", "24 B", "48 B", "host 0", "host 1"]


def test_a_regions_timeline_has_its_own_time_only(regions):
    for pe in regions.summary["pes"]:
        for region in pe["regions"]:
            for part in ("profiled_ns", "waiting_ns"):
                assert sum(region["timeline"][part]) == pytest.approx(region[part], abs=300)
        by_name = {region["name"]: region["timeline"] for region in pe["regions"]}
        assert not any(by_name["solve"]["communicating_ns"] + by_name["gets"]["waiting_ns"])
        assert any(by_name["gets"]["communicating_ns"])


def test_with_a_region_chosen_the_page_is_about_that_region(regions, chromium):
    with chromium.open(regions.folder / "report.html") as page:
        assert "for PE 1" not in page.inner_text("#advice")
        assert page.inner_text(".tile:last-child").split("\n")[1:] == ["515 KiB", "in 408 calls"]

        choose(page, PUTS)
        assert page.inner_text(".tile:last-child").split("\n")[1:] == ["3.13 KiB", "in 400 calls"]
        sizes = [tip for tip in readouts(page, "sizes") if "message" in tip]
        assert sizes == ["Over 4 B, up to 8 B\nput: 400 messages, 3.13 KiB"]
        assert texts(page, "#sizes-legend .key") == ["put"]
        assert all("waiting 0%" in tip for tip in readouts(page, "timeline"))

        choose(page, "solve")
        assert "waiting here for PE 1" in page.inner_text("#advice")
        assert "of the region" in page.inner_text("#advice .stake")
        assert "Share of region" in texts(page, "#sites th")
        assert page.inner_text("#sizes") == "No call moved data."
        assert all("communicating 0%" in tip for tip in readouts(page, "timeline"))


def test_the_address_keeps_the_region(regions, chromium):
    with chromium.open(regions.folder / "report.html", address="#region=gets") as page:
        expect_region(page, "gets")
        choose(page, PUTS)
        page.reload()
        expect_region(page, PUTS)
        choose(page, "the whole run")
        page.go_back()
        expect_region(page, PUTS)
        page.goto("about:blank")
        page.go_back()
        expect_region(page, PUTS)
        page.go_back()
        expect_region(page, "gets")
        page.evaluate("location.hash = 'region=%zz'")
        expect_region(page, "the whole run")


def test_the_keyboard_reaches_every_chart_with_a_visible_focus(regions, chromium):
    with chromium.open(regions.folder / "report.html") as page:
        charts = {}
        while "sizes" not in charts:
            page.keyboard.press("Tab")
            focus = page.locator(":focus")
            assert focus.evaluate("node => getComputedStyle(node).outlineStyle") == "solid"
            if focus.evaluate("node => node.tagName") == "svg":
                page.keyboard.press("ArrowDown")
                charts[focus.evaluate("node => node.parentNode.id")] = page.inner_text("#tip")
        assert list(charts) == ["traffic", "waiting", "timeline", "sizes"]
        assert charts["traffic"].startswith("PE 1 → PE 0\nput: 200 messages")
        assert charts["waiting"].startswith("PE 1 waited")
        page.keyboard.press("Escape")
        assert page.is_hidden("#tip")


def test_a_touch_shows_a_value(regions, chromium):
    with chromium.open(regions.folder / "report.html", PHONE) as page:
        area = page.locator("#traffic .probe")
        area.tap(position={"x": 0.75 * area.bounding_box()["width"], "y": 10})
        assert page.inner_text("#tip").startswith("PE 0 → PE 1\nput: 200 messages")
        assert page.is_visible("#tip")
        assert cut_off(page) == []


@pytest.mark.parametrize("width", [PHONE, PAPER, DESKTOP])
def test_nothing_is_cut_off(regions, chromium, width):
    with chromium.open(regions.folder / "report.html", width) as page:
        assert cut_off(page) == []
        choose(page, PUTS)
        assert cut_off(page) == []


def page_with(profile, text, file):
    page, summary = ((profile.folder / n).read_text() for n in ("report.html", "summary.json"))
    assert summary in page
    file.write_text(page.replace(summary, text))
    return file


def test_a_summary_from_the_first_release_keeps_its_fields_and_its_page(oriel, chromium, tmp_path):
    """Oriel 0.1.0 wrote it for programs/known.c."""
    text = (Path(__file__).with_name("stored") / "summary-0.1.0.json").read_text()
    profile = profile_of(oriel, tmp_path / "out", oriel.compile(PROGRAMS / "known.c"), pes=4)
    expect_same_fields(json.loads(text), profile.summary)
    with chromium.open(page_with(profile, text, tmp_path / "stored.html")) as page:
        assert texts(page, "#traffic text")[:4] == ["48 B", "964 B", "44 B", "155 B"]
        assert "89% of the run" in texts(page, ".tile strong")


def test_a_summary_whose_regions_have_no_details_keeps_its_page(regions, chromium, tmp_path):
    summary = json.loads((regions.folder / "summary.json").read_text())
    del summary["region_advice"]
    for site in summary["sites"]:
        del site["outer_callers"]
    for region in (region for pe in summary["pes"] for region in pe["regions"]):
        del region["timeline"], region["sizes"]
    with chromium.open(page_with(regions, json.dumps(summary), tmp_path / "old.html")) as page:
        choose(page, "gets")
        assert texts(page, "#routines td:first-child") == ["shmem_long_get"]
        assert page.inner_text("#timeline") == "This profile has no timelines of regions."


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
