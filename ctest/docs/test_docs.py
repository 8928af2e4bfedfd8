"""The docs' commands work as shown, and their links lead somewhere."""

import os
import re
import textwrap

import pytest
from transcripts import blocks_in, replay, steps_of

from harness import needs
from harness.build import ROOT

pytestmark = pytest.mark.once

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
TUTORIAL = ROOT / "docs" / "tutorial.md"
# test_findings.py follows that page an entry at a time.
SESSIONS = [page for page in PAGES if steps_of(page) and page.name != "findings.md"]


@pytest.mark.parametrize("page", SESSIONS, ids=lambda page: page.name)
def test_sessions_run_as_shown(oriel, page, tmp_path):
    """Each starts in a stand-in for the repository's root, with Oriel built in build/."""
    uses_tasks = page.name in ("tutorial.md", "tasks.md")
    if uses_tasks and not (oriel.build / "lib" / "liboriel_tasks.so").exists():
        needs.unavailable("this build has no task library")
    if page.name == "fortran.md" and not (oriel.build / "bin" / "oshfort").exists():
        needs.unavailable("this build has no Fortran interface")
    (tmp_path / "build").mkdir()
    (tmp_path / "build" / "bin").symlink_to(oriel.build / "bin")
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    # The pages that a new user starts from must put the commands on the PATH themselves.
    is_first_page = page in (TUTORIAL, ROOT / "README.md")
    env = {} if is_first_page else {"PATH": f"{oriel.build / 'bin'}:{os.environ['PATH']}"}
    replay(oriel, steps_of(page), tmp_path, env)


def test_the_tutorial_builds_every_lesson():
    commands = (step.command.split() for step in steps_of(TUTORIAL))
    built = {word for words in commands if words[0] == "oshcc" for word in words}
    lessons = {lesson.name for lesson in (ROOT / "examples" / "tutorial").glob("*.c")}
    assert lessons
    assert lessons <= built


def test_every_exercise_has_an_answer_that_is_run():
    lessons = re.split(r"^## \d+\. ", TUTORIAL.read_text(), flags=re.MULTILINE)[1:]
    answered = r"\*\*Exercise\.\*\*.*<details>.*```console.*</details>"
    assert len(lessons) == len(list((ROOT / "examples" / "tutorial").glob("*.c")))
    assert [text[:20] for text in lessons if not re.search(answered, text, re.DOTALL)] == []


def test_quoted_code_is_in_its_file():
    quotes = [
        (words[1], body)
        for page in PAGES
        for _, words, body in blocks_in(page.read_text())
        if words[:1] == ["from"]
    ]
    assert quotes
    for path, body in quotes:
        source = (ROOT / path).read_text()
        indented = (textwrap.indent(body, " " * width) for width in (0, 4, 8))
        assert any(text in source for text in indented), f"{path} does not have:\n{body}"


def test_the_index_lists_every_page():
    index = (ROOT / "docs" / "README.md").read_text()
    pages = {page.name for page in ROOT.glob("docs/*.md")} - {"README.md"}
    assert pages <= set(re.findall(r"\]\((.*?)\)", index))


def prose_of(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.DOTALL | re.MULTILINE)


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_links_lead_somewhere():
    broken = []
    for page in PAGES:
        prose = re.sub(r"`[^`\n]*`", "", prose_of(page))
        for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
            target = page.parent / name if name else page
            if not target.exists() or (anchor and anchor not in anchors_of(target)):
                broken.append(f"{page.name}: {name}#{anchor}")
    assert not broken
