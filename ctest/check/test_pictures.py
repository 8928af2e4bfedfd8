"""The page of --report FILE.html, as a real browser draws it."""

import json
import re

import pytest
from corpus_cases import CORPUS

from harness.browser import DESKTOP, PAPER, PHONE, cut_off, texts

SOURCE = CORPUS.parent / "programs" / "pictured.c"
STATUS = 42
AWKWARD = "</script><img src=x> &amp; {0} é"


def line(remark):
    lines = enumerate(SOURCE.read_text().splitlines(), 1)
    (number,) = (n for n, text in lines if text.endswith(f"// {remark}"))
    return number


@pytest.fixture
def draw(oriel, tmp_path):
    def run(*arguments, program=None, name="out.html", status=STATUS, options=(), **launch):
        options = ["--report", tmp_path / name, "--error-exitcode", STATUS, *options]
        result = oriel.run(program or oriel.compile(SOURCE), *arguments, options=options, **launch)
        assert result.status == status or status is None, str(result)
        return tmp_path / name

    return run


def log_in(report):
    (text,) = re.findall(r'<script id="log"[^>]*>(.*?)</script>', report.read_text(), re.DOTALL)
    return json.loads(text)["runs"][0]


def lanes_in(report):
    """For each PE, the lines of its steps: None for a gap, and negative for a marked one."""
    (picture,) = (r["properties"] for r in log_in(report)["results"] if r["ruleId"] != "unchecked")
    return {
        lane["pe"]: [s and s["at"]["line"] * (-1 if s["sides"] else 1) for s in lane["steps"]]
        for lane in picture["lanes"]
    }


def box(page, remark):
    return page.locator(".step", has_text=re.compile(rf"line {line(remark)}\b"))


def top(page, remark):
    return box(page, remark).bounding_box()["y"]


@pytest.mark.once
def test_a_race_has_its_accesses_marked_and_the_flag_between_them(draw, chromium):
    with chromium.open(draw("unfenced", 3, pes=3)) as page:
        assert texts(page, "h2") == ["Race on PE 2's copy of data[7]"]
        assert texts(page, ".pe") == ["PE 0", "PE 1", "PE 2"]
        assert texts(page, ".step.marked .verdict") == [
            "writes PE 2's copy of data[7]",
            "reads PE 2's copy of data[7]",
        ]
        assert box(page, "writes data").get_attribute("data-pe") == "0"
        assert "flag of PE 2" in box(page, "sets flag").inner_text()
        order = ["each round", "writes data", "sets flag", "awaits flag", "reads data"]
        tops = [top(page, remark) for remark in order]
        assert tops == sorted(set(tops))
        assert [page.locator(f".arrow.{kind}").count() for kind in ("race", "saw")] == [1, 1]
        marked = [str(line("writes data")), str(line("reads data"))]
        assert texts(page, ".listing .marked .number") == marked
        assert "fence" in page.inner_text(".cure")

        box(page, "sets flag").press("Enter")
        assert page.inner_text(".chosen .text").endswith("// sets flag")


@pytest.mark.once
def test_a_deadlock_has_its_cycle_marked(draw, chromium):
    with chromium.open(draw("lock-cycle", pes=3)) as page:
        assert texts(page, ".step.marked .verdict") == [f"waits for PE {pe}" for pe in (1, 2, 0)]
        assert page.locator(".arrow.waits").count() == 3
        assert box(page, "first lock").locator("code").all_inner_texts() == [
            f"locks[{pe}]" for pe in range(3)
        ]


@pytest.mark.once
@pytest.mark.parametrize("width", [PHONE, PAPER, DESKTOP])
def test_nothing_is_cut_off_and_the_findings_pes_stay(draw, chromium, width):
    with chromium.open(draw("unfenced", pes=5), width) as page:
        assert cut_off(page) == []
        assert {"PE 0", "PE 4"} <= set(texts(page, ".pe"))
        assert page.locator(".step.marked").count() == 2


@pytest.mark.once
def test_the_users_texts_stay_text(oriel, draw, chromium, tmp_path):
    source = tmp_path / "<img src=x> `a`.c"
    source.write_text(SOURCE.read_text().replace("writes data", AWKWARD))
    program = tmp_path / "<b>program"
    program.symlink_to(oriel.compile(source))
    report = draw("unfenced", 1, AWKWARD, program=program, name="a <b>.HTML")
    with chromium.open(report) as page:
        assert page.locator("img, h1 *").count() == 0
        assert page.inner_text("h1") == f"'{program}' unfenced 1 '{AWKWARD}'"
        assert texts(page, ".listing .marked .text")[0].endswith(f"// {AWKWARD}")
        assert page.inner_text(".file h3").endswith(source.name)
        assert f"{source.name}:{line('writes data')}" in page.inner_text(".story")


@pytest.mark.once
def test_a_page_has_every_finding_or_says_that_there_is_none(draw, chromium):
    with chromium.open(draw("two", options=["--keep-going"])) as page:
        assert len(texts(page, "#contents a")) == page.locator("figure .lanes").count() == 2
    with chromium.open(draw("no fault", status=0)) as page:
        assert texts(page, "h2") == ["The checker has reported nothing."]
        assert "loads and stores went unseen" in page.inner_text("#notes")


@pytest.mark.once
@pytest.mark.sanitize
def test_the_page_grows_with_neither_the_run_nor_the_pes(draw):
    short, long = (draw("unfenced", rounds, name=f"{rounds}.html") for rounds in (20, 5000))
    assert long.stat().st_size < 1.2 * short.stat().st_size
    assert list(lanes_in(draw("unfenced", pes=10))) == [0, 9, 1, 2, 3, 4, 5, 6]


@pytest.mark.once
def test_an_access_that_has_left_the_trail_is_still_marked(draw):
    report = draw("forgotten", 2000)
    lanes = lanes_in(report)
    assert [step for step in lanes[0] if step and step < 0] == [-line("long ago")]
    assert lanes[0][lanes[0].index(-line("long ago")) + 1] is None
    assert lanes[1][-1] == -line("much later")


@pytest.mark.once
def test_a_store_lies_between_the_calls_around_it(oriel, draw, tmp_path):
    report = draw("late-store", tmp_path / "told", program=oriel.compile(SOURCE, "--check"))
    assert lanes_in(report)[1][:3] == [line("acknowledges"), -line("clears"), line("goes on")]


@pytest.mark.once
def test_a_refused_call_and_a_crash_follow_the_calls_before_them(oriel, draw):
    far = line("one too far")
    assert lanes_in(draw("bad-pe")) == {0: [far, far, -far]}
    if not oriel.sanitize:
        assert lanes_in(draw("crash", status=None)) == {0: [line("aborts") - 1, -line("aborts")]}


@pytest.mark.once
def test_a_call_whose_buffer_was_freed_keeps_its_place(draw):
    assert lanes_in(draw("freed-early"))[0][:2] == [-line("still reads"), line("still reads") + 1]


@pytest.mark.parametrize(
    "launch",
    [
        pytest.param({"simulate_hosts": 2}, marks=pytest.mark.sanitize, id="simulated"),
        pytest.param({"hosts": (1, 1)}, marks=pytest.mark.hosts, id="real"),
    ],
)
def test_lanes_come_from_other_hosts(draw, launch):
    lanes = lanes_in(draw("unfenced", 0, **launch))
    assert lanes[0][:2] == [-line("writes data"), line("sets flag")]
    assert lanes[1] == [line("awaits flag"), -line("reads data")]
    cycle = [line("first lock"), line("first lock") + 1, -line("second lock")]
    assert lanes_in(draw("lock-cycle", **launch)) == {0: cycle, 1: cycle}
    assert lanes_in(draw("mismatch", **launch)) == {0: [-line("meets")], 1: [-line("reduces")]}
    assert log_in(draw("no fault", status=0, **launch))["results"] == []


@pytest.mark.once
def test_the_setting_alone_makes_an_instrumented_program_write_the_page(oriel, tmp_path):
    program, report = oriel.compile(SOURCE, "--check"), tmp_path / "out.html"
    assert oriel.run(program, "unfenced", env={"ORIEL_REPORT": str(report)}).status == 1
    assert -line("reads data") in lanes_in(report)[1]
