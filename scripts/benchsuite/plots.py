"""Time against size, with one panel for each row. Needs matplotlib."""

import math
from collections import defaultdict
from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator

from benchsuite.groups import Kind, plain_form
from benchsuite.results import GroupResult, Series
from benchsuite.tables import quantity

COLUMNS = 3
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")


def _curves(result: GroupResult) -> dict[str, dict[str, list[Series]]]:
    """The points of each contender in each row that has several sizes. Team forms are left out."""
    rows: dict[str, dict[str, list[Series]]] = defaultdict(lambda: defaultdict(list))
    for s in result.series:
        if s.row == plain_form(s.row):
            rows[s.row][s.contender].append(s)
    return {
        row: curves
        for row, curves in rows.items()
        if all(len({s.size for s in points}) > 2 for points in curves.values())
    }


def draw(result: GroupResult, folder: Path) -> Path | None:
    """Writes the group's plot, if it has anything to plot. Bands run between the quartiles."""
    rows = _curves(result)
    if not rows:
        return None
    columns = 2 if len(rows) == 4 else min(len(rows), COLUMNS)
    lines = math.ceil(len(rows) / columns)
    figure = Figure(figsize=(max(3.4 * columns, 6), 2.6 * lines + 0.9), layout="constrained")
    names = list(dict.fromkeys(s.contender for s in result.series))
    legend = {}
    for number, (row, curves) in enumerate(rows.items(), 1):
        axes = figure.add_subplot(lines, columns, number, title=row, xscale="log", yscale="log")
        for name, points in curves.items():
            sizes = [s.size for s in points]
            colour = COLOURS[names.index(name) % len(COLOURS)]
            style = "--" if points[0].kind in (Kind.BARE, Kind.MPI) else ".-"
            (legend[name],) = axes.plot(sizes, [s.median for s in points], style, color=colour)
            low, high = ([s.quartiles[end] for s in points] for end in (0, 1))
            axes.fill_between(sizes, low, high, color=colour, alpha=0.12, linewidth=0)
        axes.set_xticks([size for size in (8, 1 << 10, 1 << 16, 1 << 24) if size <= max(sizes)])
        axes.xaxis.set_major_formatter(lambda size, _: quantity(size, "bytes"))
        axes.yaxis.set_major_formatter(lambda time, _: quantity(time, "ns"))
        axes.xaxis.set_minor_locator(NullLocator())
        axes.yaxis.set_minor_locator(NullLocator())
        axes.grid(alpha=0.3)
    figure.suptitle(f"{result.title}: time a call, lower is better")
    figure.legend(
        legend.values(), legend.keys(), loc="outside lower center", ncols=2, frameon=False
    )
    path = folder / f"{result.name}.png"
    figure.savefig(path, dpi=80)
    return path
