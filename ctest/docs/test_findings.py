"""docs/findings.md says what the checker does."""

import json
import os
import re
from dataclasses import replace

import pytest
from transcripts import Step, replay, steps_in

from harness.build import ROOT

pytestmark = pytest.mark.once


def sections(text, marks):
    """The text under each heading of this level."""
    parts = re.split(rf"^{marks} (.*)\n", text, flags=re.MULTILINE)
    return dict(zip(parts[1::2], parts[2::2], strict=True))


UNSEEN = (
    "oriel: PE 0: shmem_finalize: no findings, but the program's own loads and stores went unseen: "
    "to check them too, build it with --check"
)
PAGE = (ROOT / "docs" / "findings.md").read_text()
EXAMPLES = {
    title: (kind, steps)
    for kind, section in sections(PAGE, "##").items()
    for title, entry in sections(section, "###").items()
    if (steps := steps_in(entry))
}


def follow(oriel, steps, folder):
    if oriel.sanitize or oriel.platform != "linux":
        pytest.skip("the page shows a plain build for Linux")
    env = {"PATH": f"{oriel.build / 'bin'}:{os.environ['PATH']}"}
    replay(oriel, steps, folder, env)


def read_report(folder):
    return json.loads((folder / "report.sarif").read_text())["runs"][0]


def with_report(run):
    """The report names each finding's kind. The launcher adds lines to those that are shown."""
    command = run.command.replace("oshrun", "oshrun --report report.sarif")
    # Where a PE is when its time is up depends on the machine's speed.
    shown = run.shown[:1] if "--timeout" in command else run.shown
    return replace(run, command=command, shown=[*shown, "..."])


@pytest.mark.parametrize("title", EXAMPLES)
def test_wrong_program_gives_its_message_and_the_fix_is_clean(oriel, title, tmp_path):
    kind, (save, run, fix) = EXAMPLES[title]
    assert "fails" in run.flags and run.shown[0].startswith("oriel: ")
    without_limit = re.sub(r"--timeout \d+", "--check", run.command)
    is_instrumented = re.search(r"osh(cc|c\+\+|fort) [^&]*--check", run.command)
    silent_run = Step(f"{without_limit} > /dev/null", [] if is_instrumented else [UNSEEN])
    follow(oriel, [save, with_report(run), fix, silent_run], tmp_path)
    errors = (result for result in read_report(tmp_path)["results"] if result["level"] == "error")
    assert {error["ruleId"] for error in errors} == {kind}


def test_every_kind_of_finding_has_an_example(oriel, tmp_path):
    program = oriel.compile("examples/tutorial/01_hello.c")
    oriel.run(program, options=["--report", tmp_path / "report.sarif"]).ok()
    kinds = {rule["id"] for rule in read_report(tmp_path)["tool"]["driver"]["rules"]}
    assert {kind for kind, _ in EXAMPLES.values()} == kinds


def test_messages_in_the_tables_are_in_the_source():
    source = "".join(file.read_text() for file in (ROOT / "src").rglob("*.c"))
    source = re.sub(r'"\s+"', "", source)  # a long message is several literals in a row
    quoted = re.findall(r"^\| `([^`]*)` \|", PAGE, re.MULTILINE)
    assert quoted
    assert [message for message in quoted if message not in source] == []
