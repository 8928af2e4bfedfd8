"""Puts results into docs/performance.md, between its <!-- bench: NAME --> and <!-- end -->."""

import re
import shutil
from collections.abc import Sequence
from pathlib import Path

from benchsuite import BenchError, tables
from benchsuite.groups import GROUPS, Kind
from benchsuite.results import GroupResult
from benchsuite.targets import SECTIONS

BLOCK = re.compile(r"(<!-- bench: ([\w-]+) -->\n).*?(<!-- end -->)", re.DOTALL)
PICTURE = re.compile(r"\]\((performance/[\w-]+\.png)\)")


def _setting(results: Sequence[GroupResult]) -> str:
    peers = {s.contender for result in results for s in result.series if s.kind is Kind.PEER}
    machines = sorted({result.machine for result in results})
    return (
        f"Measured on {max(result.date for result in results)}: {'; '.join(machines)}. "
        f"The peer is {' and '.join(sorted(peers))}."
    )


def update(page: Path, results: Sequence[GroupResult], plots: Path) -> None:
    """A block's name is `setting`, a section of the targets, or a group."""
    by_name = {result.name: result for result in results}
    missing = [group.name for group in GROUPS if group.name not in by_name]
    if missing:
        raise BenchError(f"--docs needs every group. Run --only {','.join(missing)} first")

    def render(block: re.Match[str]) -> str:
        name = block[2]
        if name == "setting":
            text = _setting(results)
        elif name in SECTIONS:
            text = tables.against_targets(SECTIONS[name], results)
        else:
            text = tables.measurements(by_name[name])
        return f"{block[1]}{text}\n{block[3]}"

    text = BLOCK.sub(render, page.read_text())
    for picture in PICTURE.findall(text):
        (page.parent / picture).parent.mkdir(exist_ok=True)
        shutil.copyfile(plots / Path(picture).name, page.parent / picture)
    page.write_text(text)
