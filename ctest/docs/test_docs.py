"""The docs' commands work as shown, and their links lead somewhere."""

import os
import re

import pytest
from transcripts import replay, steps_of

from harness import needs
from harness.build import ROOT

pytestmark = pytest.mark.once

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
TUTORIAL = ROOT / "docs" / "tutorial.md"


@pytest.mark.parametrize("page", list(filter(steps_of, PAGES)), ids=lambda page: page.name)
def test_sessions_run_as_shown(oriel, page, tmp_path):
    """Each starts in a stand-in for the repository's root, with Oriel built in build/."""
    if page == TUTORIAL and not (oriel.build / "lib" / "liboriel_tasks.so").exists():
        needs.unavailable("this build has no task library")
    if page.name == "fortran.md" and not (oriel.build / "bin" / "oshfort").exists():
        needs.unavailable("this build has no Fortran interface")
    (tmp_path / "build").mkdir()
    (tmp_path / "build" / "bin").symlink_to(oriel.build / "bin")
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    # The tutorial must put the commands on the PATH itself.
    env = {} if page == TUTORIAL else {"PATH": f"{oriel.build / 'bin'}:{os.environ['PATH']}"}
    replay(oriel, steps_of(page), tmp_path, env)


def test_the_tutorial_builds_every_lesson():
    built = {word for step in steps_of(TUTORIAL) for word in step.command.split()}
    lessons = {lesson.name for lesson in (ROOT / "examples" / "tutorial").glob("*.c")}
    assert lessons
    assert lessons <= built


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
