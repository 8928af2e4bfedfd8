"""Follows a docs page as its reader would, and compares the output with what the page shows.

A page's blocks share one shell. The words after a block's opening fence say what it is:

  console       Commands that start with "$ ". Each must succeed and print the lines shown, in any
                order, and no others unless a line is "...". More words relax that for the block:
    fails         The commands must fail.
    varies        Numbers, their units, addresses and the bars of a chart may differ.
    any-reporter  Another PE or routine may be the one that reports a finding.
  c FILE        A program that the reader saves as FILE.
  diff FILE     An edit that the reader makes to FILE; see edits.py.
  c from PATH   Lines of a file in the repository. test_docs.py compares them with it.
"""

import re
import shlex
import sys
from dataclasses import dataclass, field
from pathlib import Path

BLOCK = re.compile(r"^```(\w+)(.*)\n((?:.*\n)*?)```$", re.MULTILINE)
QUANTITY = re.compile(r"\b(0x[0-9a-f]+|\d+(\.\d+)?( (ns|us|ms|s|B|KiB|MiB|GiB)\b)?)")
BAR = re.compile(r" [#.]+$")
REPORTER = re.compile(r"^oriel: PE \d+: \w+: ")
STATUS = "--- status of the command: "
EDITOR = Path(__file__).with_name("edits.py")


@dataclass(frozen=True)
class Step:
    command: str
    shown: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)

    def check(self, output, status):
        context = f"$ {self.command}\n{output}"
        assert (status != 0) == ("fails" in self.flags), f"status {status} from\n{context}"
        printed = self._plain(output.splitlines())
        expected = self._plain(line for line in self.shown if line != "...")
        if "..." in self.shown:
            assert set(expected) <= set(printed), context
        else:
            assert printed == expected, context

    def _plain(self, lines):
        if "any-reporter" in self.flags:
            lines = (REPORTER.sub("oriel: ", line) for line in lines)
        if "varies" in self.flags:
            lines = (QUANTITY.sub("N", BAR.sub("", line)) for line in lines)
        return sorted(" ".join(line.split()) for line in lines if line.strip())


def blocks_in(text):
    """The language, the words after it, and the contents of each fenced block."""
    return [(language, words.split(), body) for language, words, body in BLOCK.findall(text)]


def steps_in(text):
    steps = []
    for language, words, body in blocks_in(text):
        if language == "console":
            for session in re.split(r"^\$ ", body, flags=re.MULTILINE)[1:]:
                command, *shown = session.replace("\\\n", "").splitlines()
                steps.append(Step(command, shown, words))
        elif language == "c" and len(words) == 1:
            steps.append(Step(f"printf %s {shlex.quote(body)} > {words[0]}"))
        elif language == "diff" and words:
            steps.append(Step(shlex.join([sys.executable, str(EDITOR), words[0], body])))
    return steps


def steps_of(page):
    return steps_in(page.read_text())


def replay(oriel, steps, folder, env):
    script = "".join(f'{step.command}\necho "{STATUS}$?"\n' for step in steps)
    seconds = 120 + 10 * len(steps)
    result = oriel.execute(
        "bash", "-c", f"exec 2>&1\n{script}", cwd=folder, env=env, timeout=seconds
    )
    outcomes = re.findall(rf"(.*?){STATUS}(\d+)\n", result.stdout, re.DOTALL)
    for step, (output, status) in zip(steps, outcomes, strict=True):
        step.check(output, int(status))
