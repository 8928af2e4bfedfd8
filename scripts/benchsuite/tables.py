"""Results as Markdown tables, aligned so that they read well in a terminal too."""

from collections.abc import Sequence
from statistics import median

from benchsuite.groups import Kind
from benchsuite.results import GroupResult
from benchsuite.targets import Outcome, Rule, Target, evaluate

TOLERATED_SLOWDOWN = 1.05
UNITS = {
    "ns": (1000, ("ns", "µs", "ms", "s")),
    "bytes": (1024, ("B", "KiB", "MiB", "GiB")),
    "count": (1, ("",)),
    "ratio": (1, ("",)),
}
OTHERS = {
    Kind.PEER: "peer",
    Kind.BARE: "bare",
    Kind.MPI: "MPI",
    Kind.NO_THREAD: "no thread",
    Kind.PROFILED: "profiled",
    Kind.ORIEL: "among 1,000",
}


def _digits(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 999.5 else f"{value:.3g}"


def quantity(value: float, unit: str) -> str:
    step, names = UNITS[unit]
    power = 0
    while abs(value) >= step and power + 1 < len(names):
        value, power = value / step, power + 1
    return f"{_digits(value)} {names[power]}".rstrip()


def _table(lines: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    rule = ["-" * width for width in widths]
    return "\n".join(
        "| " + " | ".join(map(str.ljust, line, widths)) + " |"
        for line in (lines[0], rule, *lines[1:])
    )


def measurements(result: GroupResult) -> str:
    """Every median, with its spread over the rounds."""
    contenders = list(dict.fromkeys(s.contender for s in result.series))
    cells: dict[tuple[str, int, int], dict[str, str]] = {}
    for s in result.series:
        spread = f" ±{s.spread:.0%}" if len(s.values) > 1 else ""
        line = cells.setdefault((s.row, s.size, s.pes), {})
        line[s.contender] = quantity(s.median, s.unit) + spread
    lines = [
        [row, f"{size:,}", str(pes), *(line.get(name, "") for name in contenders)]
        for (row, size, pes), line in cells.items()
    ]
    return _table([["Row", "Size", "PEs", *contenders], *lines])


def _goal(target: Target, unit: str) -> str:
    other = OTHERS[target.against]
    if target.bound is None and target.rule in (Rule.BELOW, Rule.ABOVE):
        return "Oriel"
    if target.bound is None:
        return f"{other} / Oriel" if target.rule is Rule.FASTER else f"Oriel / {other}"
    return {
        Rule.FASTER: f"{other} / Oriel ≥ {target.bound:g}",
        Rule.TIMES: f"Oriel / {other} ≤ {target.bound:g}",
        Rule.EXTRA: f"Oriel − {other} ≤ {quantity(target.bound, unit)}",
        Rule.BELOW: f"Oriel ≤ {quantity(target.bound, unit)}",
        Rule.ABOVE: f"Oriel ≥ {quantity(target.bound, unit)}",
    }[target.rule] + (f" on {target.only_mpi}" if target.only_mpi else "")


def _cell(outcome: Outcome) -> str:
    ours, other, target = outcome.ours, outcome.other, outcome.target
    is_ratio = target.rule in (Rule.FASTER, Rule.TIMES)
    text = _digits(outcome.figure) if is_ratio else quantity(outcome.figure, ours.unit)
    if outcome.met is False:
        if is_ratio and text == f"{target.bound:g}":
            text = f"{outcome.figure:.5g}"  # Rounding would hide the miss.
        text = f"**{text}, missed**"
    if other is None:
        return text
    where = f" at {quantity(ours.size, 'bytes')}" if target.size is None else ""
    both = f"{quantity(ours.median, ours.unit)} vs {quantity(other.median, other.unit)}"
    return f"{text} ({both}{where})"


def against_targets(targets: Sequence[Target], results: Sequence[GroupResult]) -> str:
    """One line for each target that the results bear on, and a column for each MPI."""
    mpis = list(dict.fromkeys(mpi for result in results for mpi in result.mpis))
    lines = []
    for target in targets:
        outcomes = {o.mpi: o for result in results for o in evaluate(target, result)}
        if outcomes:
            goal = _goal(target, next(iter(outcomes.values())).ours.unit)
            cells = (_cell(outcomes[mpi]) if mpi in outcomes else "" for mpi in mpis)
            lines.append([target.title, goal, *cells])
    heading = ["Operation", "Figure and target", *(f"Oriel on {mpi}" for mpi in mpis)]
    return _table([heading, *lines]) if lines else ""


def against_baseline(results: Sequence[GroupResult]) -> str:
    """Each row's value over the baseline's in the same round, as the median of the rounds."""
    ratios: dict[tuple[str, str, int, int], dict[str, str]] = {}
    for result in results:
        ours = {(s.mpi, s.row, s.size, s.pes): s for s in result.series if s.kind is Kind.ORIEL}
        for old in (s for s in result.series if s.kind is Kind.BASELINE and all(s.values)):
            new = ours[old.mpi, old.row, old.size, old.pes]
            ratio = median(a / b for a, b in zip(new.values, old.values, strict=True))
            both = f"{quantity(new.median, new.unit)} vs {quantity(old.median, old.unit)}"
            slower = old.unit == "ns" and ratio > TOLERATED_SLOWDOWN
            figure = f"**{_digits(ratio)}, slower**" if slower else _digits(ratio)
            line = ratios.setdefault((result.name, old.row, old.size, old.pes), {})
            line[old.mpi] = f"{figure} ({both})"
    mpis = list(dict.fromkeys(mpi for line in ratios.values() for mpi in line))
    lines = [
        [group, row, f"{size:,}", str(pes), *(line.get(mpi, "") for mpi in mpis)]
        for (group, row, size, pes), line in ratios.items()
    ]
    return _table([["Group", "Row", "Size", "PEs", *mpis], *lines]) if lines else ""


def _page_cells(outcome: Outcome) -> tuple[str, dict[str, str]]:
    """Oriel's cell, and the other library's by its name. A mode of Oriel's shows as a ratio."""
    ours, other = outcome.ours, outcome.other
    if outcome.target.against in (Kind.PROFILED, Kind.NO_THREAD):
        return f"{_digits(outcome.figure)}×", {}
    mine = quantity(ours.median, ours.unit)
    if other is None or other.kind is Kind.ORIEL:
        return mine, {}
    return mine, {other.contender: quantity(other.median, other.unit)}


def for_page(targets: Sequence[Target], results: Sequence[GroupResult]) -> str:
    """Medians alone: a column for Oriel on each MPI, then one for each library it is set beside."""
    own_columns: dict[str, None] = {}
    lines: dict[str, dict[str, str]] = {}
    for target in targets:
        for outcome in (o for result in results for o in evaluate(target, result)):
            mine, others = _page_cells(outcome)
            column = f"Oriel on {outcome.mpi}"
            own_columns[column] = None
            lines.setdefault(target.title, {}).update({column: mine, **others})
    columns = dict.fromkeys([*own_columns, *(name for line in lines.values() for name in line)])
    body = [[title, *(line.get(name, "") for name in columns)] for title, line in lines.items()]
    return _table([["Operation", *columns], *body])
