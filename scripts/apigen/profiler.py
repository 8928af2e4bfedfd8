"""The profiler's wrappers, which record each call and pass it on to its pshmem twin."""

import re
from collections.abc import Iterator

from .fortran import support
from .model import Family, Function
from .routines import GROUPS

# The first row whose group and pattern fit a family's stem gives its kind. Routines that fit no
# row get no wrapper: they only answer from the PE's own state, or session.c has them.
KINDS = (
    ("setup", "(team_)?ptr", "OTHER"),
    ("memory", ".*", "BARRIER"),
    ("teams", "team_split.*|team_destroy", "BARRIER"),
    ("contexts", "(?!ctx_get_team).*", "OTHER"),
    ("rma", "p|i?b?put.*", "PUT"),
    ("rma", ".*", "GET"),
    ("atomics", ".*", "ATOMIC"),
    ("signals", "put.*", "PUT"),
    ("signals", "signal_(add|set)", "ATOMIC"),
    ("signals", ".*", "CONDITION"),
    ("waits", ".*", "CONDITION"),
    ("ordering", "(set|test)_lock", "LOCK"),
    ("ordering", ".*", "ORDERING"),
    ("collectives", ".*(barrier|sync).*", "BARRIER"),
    ("collectives", ".*", "COLLECTIVE"),
    ("reductions", ".*", "COLLECTIVE"),
)

# The same for the role, from the kind and the stem. Most routines have none.
ROLES = (
    (".*", ".*(alloc|align|split|create|ptr).*", "SET_UP"),
    ("GET", "g|get(mem)?", "BLOCKING_GET"),
    ("ATOMIC", "atomic_fetch_(add|inc)|fadd|finc", "BLOCKING_ADD"),
    ("ATOMIC", "(?!.*nbi).*(fetch|swap).*", "BLOCKING_FETCH"),
    ("ORDERING", ".*quiet", "QUIET"),
    ("BARRIER", ".*(barrier|sync).*", "MEETING"),
    ("COLLECTIVE", "(?!.*(broadcast|scan)).*", "MEETING"),
)


def role(function: Function, kind: str) -> str:
    stem = function.family.stem
    fitting = (r for k, stems, r in ROLES if re.fullmatch(k, kind) and re.fullmatch(stems, stem))
    return next(fitting, "NONE")


def wrapped() -> Iterator[tuple[Function, str]]:
    """Each function that gets a wrapper, with its kind."""
    for group, families in GROUPS.items():
        for family in families:
            kinds = [k for g, stems, k in KINDS if g == group and re.fullmatch(stems, family.stem)]
            members = (*family.functions(), *family.extensions())
            yield from ((function, kinds[0]) for function in members if kinds)
    yield from ((function, kind) for _, function, kind in support())
    for stem, parameters in (
        ("am_barrier", ""),
        ("team_split_color", "shmem_team_t parent, int color, int key, shmem_team_t *team"),
    ):
        yield next(Family(stem, "void", parameters, "", prefix="shmemx_").functions()), "BARRIER"


def byte_count(function: Function) -> str:
    counts = [a for a in function.arguments if a in ("nelems", "nreduce", "bsize", "nblocks")]
    return " * ".join([function.element_size or "sizeof(uint64_t)", *counts])


def ending(function: Function, kind: str) -> str:
    if kind in ("PUT", "GET", "ATOMIC"):
        context = "ctx" if function.takes_context else "SHMEM_CTX_DEFAULT"
        names = ("source",) if kind == "GET" else ("dest", "target", "source", "sig_addr")
        remote = next(name for name in names if name in function.arguments)
        return f"span_end_transfer(&span, {context}, pe, {remote});"
    if kind == "LOCK":
        return "span_end_lock(&span, lock);"
    if kind != "COLLECTIVE":
        return "span_end(&span);"
    on_team = "team" in function.arguments
    active_set = "SHMEM_TEAM_INVALID, PE_start, logPE_stride, PE_size, NULL"
    members = ".team = team" if on_team else active_set
    flow = "TO_LATER" if function.family.stem.endswith("scan") else "TO_ALL"
    flow = "PE_root" if "PE_root" in function.arguments else flow
    arguments = f"(struct members){{{members}}}, {flow}, {byte_count(function)}"
    return f"span_end_collective(&span, {arguments});"


def wrapper(function: Function, kind: str) -> str:
    call = f"p{function.name}({', '.join(function.arguments)});"
    end = ending(function, kind)
    if function.returns != "void":
        call, end = f"{function.returns} result = {call}", f"{end} return result;"
    moved = byte_count(function) if kind in ("PUT", "GET", "ATOMIC") else "0"
    begin = f"struct span span; span_begin(&span, ROUTINE_{function.name}, CALLER, {moved});"
    signature = function.signature(f"({function.name})")  # some names are also C11 generics
    return f"\n{signature} {{\n    {begin}\n    {call}\n    {end}\n}}\n"


def profiler_files() -> dict[str, str]:
    rows = [("shmem_finalize", "BARRIER", "NONE")]
    rows += [(f.name, kind, role(f, kind)) for f, kind in wrapped()]
    names = "".join(f"    ROUTINE_{name},\n" for name, _, _ in rows)
    table = "".join(f'    {{"{name}", KIND_{k}, ROLE_{r}}},\n' for name, k, r in rows)
    wrappers = "".join(wrapper(function, kind) for function, kind in wrapped())
    guard = "ORIEL_TOOLS_PROFILE_GENERATED_ROUTINES_H"
    return {
        "src/tools/profile/generated/routines.h": f"#ifndef {guard}\n#define {guard}\n\n"
        f"enum routine {{\n{names}    ROUTINES\n}};\n\n#endif\n",
        "src/tools/profile/generated/routines.c": '#include "tools/profile/record/kinds.h"\n\n'
        f"const struct routine_info routines[ROUTINES] = {{\n{table}}};\n",
        "src/tools/profile/generated/wrappers.c": '#include "tools/profile/record/calls.h"\n'
        '#include "runtime/generated/fortran_support.h"\n\n'
        f"#include <shmemx.h>\n{wrappers}",
    }
