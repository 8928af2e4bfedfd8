"""Puts results into docs/performance.md, between its <!-- bench: NAME --> and <!-- end -->."""

import re
import shutil
import sys
from collections.abc import Collection, Sequence
from pathlib import Path

from benchsuite import BenchError, tables
from benchsuite.results import GroupResult
from benchsuite.targets import SECTIONS

BLOCK = re.compile(r"(<!-- bench: ([\w-]+) -->\n).*?(<!-- end -->)", re.DOTALL)
PICTURE = re.compile(r"\]\((performance/[\w-]+\.png)\)")


def _setting(results: Sequence[GroupResult]) -> str:
    dates = " and ".join(sorted({result.date for result in results}))
    machines = "; ".join(sorted({result.machine for result in results}))
    return f"Measured on {dates}: {machines}."


def update(page: Path, stored: Sequence[GroupResult], fresh: Collection[str], plots: Path) -> None:
    """Rewrites each block, a section of the targets, that has a fresh group and lacks none."""
    by_name = {result.name: result for result in stored}
    rewritten = []

    def render(block: re.Match[str]) -> str:
        name = block[2]
        rows = [target for target in SECTIONS[name] if target.on_page]
        groups = dict.fromkeys(target.group for target in rows)
        if groups.keys().isdisjoint(fresh):
            return block[0]
        if missing := ",".join(group for group in groups if group not in by_name):
            print(f"The {name} table stays as it is. Run --only {missing} too", file=sys.stderr)
            return block[0]
        rewritten.append(name)
        results = [by_name[group] for group in groups]
        return f"{block[1]}{tables.for_page(rows, results)}\n\n{_setting(results)}\n{block[3]}"

    text = BLOCK.sub(render, page.read_text())
    pictures = [path for path in map(Path, PICTURE.findall(text)) if path.stem in fresh]
    if not rewritten and not pictures:
        raise BenchError(f"these results complete no table or plot of {page}")
    for picture in pictures:
        (page.parent / picture).parent.mkdir(exist_ok=True)
        shutil.copyfile(plots / picture.name, page.parent / picture)
    page.write_text(text)
