"""docs/api.md. In its template, a line "@ PATTERN: text" becomes the table row of the families
whose names match, and each family must have exactly one row."""

import re
from collections import Counter
from pathlib import Path

from . import types
from .model import Family
from .routines import families

TYPE_SETS = {
    "RMA": types.RMA,
    "arithmetic": types.ARITHMETIC,
    "AMO": types.STANDARD_AMO,
    "extended AMO": types.EXTENDED_AMO,
    "bitwise AMO": types.BITWISE_AMO,
    "bitwise": types.BITWISE_REDUCE,
    "wait": types.SINGLE_WAIT,
    "old AMO": types.OLD_AMO,
    "old extended AMO": types.OLD_EXTENDED_AMO,
    "old integer": types.OLD_INTEGER,
    "old ordered": types.OLD_ORDERED,
    "old arithmetic": types.OLD_ARITHMETIC,
}
ACTIVE_SET = "int PE_start, int logPE_stride, int PE_size"
HEADING = "| Routine | Forms | Effect |\n|---|---|---|\n"


def name_of(family: Family) -> str:
    if family.types:
        return f"{family.prefix}TYPE_{family.stem}"
    return family.prefix + family.stem + ("SIZE" if family.sizes else "")


def forms(family: Family) -> str:
    words = [name for name, members in TYPE_SETS.items() if members == family.types]
    if family.sizes:
        sizes = (re.findall(r"\d+|mem", stem)[0] for stem, _ in family.sizes)
        words.append(" ".join(sizes))
    return "; ".join([*words, "ctx"] if family.context else words)


def synopses(members: list[Family]) -> str:
    """Routines with the same parameters show them once."""
    lines = []
    alike: dict[tuple[str, str], list[str]] = {}
    for family in members:
        signature = (family.returns, family.parameters.replace(ACTIVE_SET, "SET"))
        alike.setdefault(signature, []).append(name_of(family))
    for (returns, parameters), (first, *others) in alike.items():
        element = "T" if members[0].types else "void"
        lead = returns if returns.endswith("*") else f"{returns} "
        synopsis = f"`{lead}{first}({parameters or 'void'})`".format(T=element)
        lines.append(", ".join([synopsis, *(f"`{name}`" for name in others)]))
    return "<br>".join(lines)


def reference() -> str:
    template = (Path(__file__).parent / "templates" / "api.md.in").read_text()
    rows: Counter[Family] = Counter()

    def row(line: re.Match[str]) -> str:
        members = [
            f for f in families() if re.fullmatch(line[1], name_of(f).removeprefix("shmem_"))
        ]
        if len({forms(family) for family in members}) != 1:
            raise ValueError(f"api.md.in: '{line[1]}' must match routines of the same forms")
        rows.update(members)
        return f"| {synopses(members)} | {forms(members[0])} | {line[2]} |"

    text = re.sub(r"(?m)(?<=\n\n)(?=@ )", HEADING, template)
    text = re.sub(r"(?m)^@ (\S+): (.*)$", row, text)
    if wrong := [name_of(family) for family in families() if rows[family] != 1]:
        raise ValueError(f"api.md.in needs exactly one row for each of {', '.join(wrong)}")
    sets = (f"| {name} | {' '.join(t.name for t in each)} |" for name, each in TYPE_SETS.items())
    return text.replace("@TYPE_SETS@", "\n".join(sets))
