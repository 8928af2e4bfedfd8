"""Runs the shell sessions that a docs page shows, and compares their output.

A session is a block fenced as `console`, whose commands start with "$ ". A page's blocks share one
shell. A command must succeed and print the lines shown, in any order, and no others unless a line
is "...". Words after `console` relax that for the block: with `fails` the commands must fail, and
with `varies` numbers and their units may differ.
"""

import re
from dataclasses import dataclass

BLOCK = re.compile(r"^```console(.*)\n((?:.*\n)*?)```$", re.MULTILINE)
QUANTITY = re.compile(r"\b\d+(\.\d+)?( (ns|us|ms|s|B|KiB|MiB|GiB)\b)?")
STATUS = "--- status of the command: "


@dataclass(frozen=True)
class Step:
    command: str
    shown: list[str]
    flags: list[str]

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
        if "varies" in self.flags:
            lines = (QUANTITY.sub("N", line) for line in lines)
        return sorted(" ".join(line.split()) for line in lines if line.strip())


def steps_of(page):
    steps = []
    for flags, block in BLOCK.findall(page.read_text()):
        for text in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
            command, *shown = text.replace("\\\n", "").splitlines()
            steps.append(Step(command, shown, flags.split()))
    return steps


def replay(oriel, steps, folder, env):
    script = "".join(f'{step.command}\necho "{STATUS}$?"\n' for step in steps)
    result = oriel.execute("bash", "-c", f"exec 2>&1\n{script}", cwd=folder, env=env, timeout=180)
    outcomes = re.findall(rf"(.*?){STATUS}(\d+)\n", result.stdout, re.DOTALL)
    for step, (output, status) in zip(steps, outcomes, strict=True):
        step.check(output, int(status))
