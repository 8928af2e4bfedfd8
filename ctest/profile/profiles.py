"""Runs programs under the profiler, and reads what it wrote."""

import json
from dataclasses import dataclass
from pathlib import Path

PROGRAMS = Path(__file__).with_name("programs")
FILES = ["report.html", "summary.json", "trace.json"]


@dataclass
class Profile:
    folder: Path
    printed: str = ""

    def __post_init__(self):
        assert sorted(file.name for file in self.folder.iterdir()) == FILES
        self.summary = json.loads((self.folder / "summary.json").read_bytes().decode())
        self.trace = json.loads((self.folder / "trace.json").read_bytes().decode())

    def calls(self, routine):
        return self.summary["routines"][routine]["calls"]

    def matrix(self, kind, measure):
        return [pe["traffic"][kind][measure] for pe in self.summary["pes"]]

    def events(self, phases):
        return [event for event in self.trace["traceEvents"] if event["ph"] in phases]


def profile_of(oriel, folder, program, *args, status=0, options=(), **launch):
    result = oriel.run(program, *args, options=["--profile", folder, *options], **launch)
    assert result.status == status, str(result)
    return Profile(Path(launch.get("cwd", ""), folder), result.stderr)


def line_of(program, remark):
    """The number of the line that ends with this comment."""
    lines = enumerate((PROGRAMS / program).read_text().splitlines(), 1)
    (number,) = (n for n, text in lines if text.endswith((f"// {remark}", f"! {remark}")))
    return number
