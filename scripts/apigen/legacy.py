"""Routines outside OpenSHMEM 1.6 that other libraries have. Each stands for a standard one.

Where a function takes `p`, that is "p" for the routines' profiling twins, and otherwise empty.
A twin calls the twin of the standard routine.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from . import types
from .model import Family, Function
from .routines import GROUPS, families
from .versions import guarded

# The stems for which Open MPI's shmemx.h has routines on fixed-width types.
FIXED_WIDTH = (
    ("p|g|.*_to_all", "int16 int32 int64"),
    ("c?swap|set|fetch|f?add|f?inc|wait|wait_until", "int32 int64"),
    ("atomic_(fetch_)?(and|or|xor)", "int32 int64 uint32 uint64"),
)
SAME_WIDTH = {"int16": "short", "int32": "int", "int64": "longlong"}


def advice(text: str) -> str:
    return f'shmemx_oriel_not_portable(__func__, __builtin_return_address(0), "{text}");'


def renamed(p: str, name: str, returns: str, parameters: str, call: str) -> Function:
    function = next(Family(name, returns, parameters, "", prefix=p).functions())
    body = f"{advice('use ' + call.partition('(')[0])}\n    {function.forwarding(p + call)}"
    return replace(function, body=body)


def starting_with(statement: str, function: Function) -> Function:
    return replace(function, body=f"{statement}\n    {function.body}")


def unprefixed(p: str) -> Iterator[Function]:
    yield renamed(p, "my_pe", "int", "", "shmem_my_pe()")
    yield renamed(p, "num_pes", "int", "", "shmem_n_pes()")
    yield renamed(p, "globalexit", "void", "int status", "shmem_global_exit(status)")


def untyped_swap(p: str) -> Function:
    parameters = "long *dest, long value, int pe"
    return renamed(p, "shmem_swap", "long", parameters, "shmem_long_atomic_swap(dest, value, pe)")


def malloc_with_hint(p: str) -> Function:
    """The hint names a kind of memory, and Oriel has one kind."""
    parameters = "size_t size, long hint"
    function = renamed(p, "shmemx_malloc_with_hint", "void *", parameters, "shmem_malloc(size)")
    return starting_with("(void)hint;", function)


def cache_routines(p: str) -> Iterator[Function]:
    body, prefix = advice("remove the call, which does nothing"), p + "shmem_"
    for stem in ("clear_cache{}_inv", "set_cache{}_inv", "udcflush{}"):
        yield from Family(stem.format(""), "void", "", body, prefix=prefix).functions()
        of_line = Family(stem.format("_line"), "void", "void *dest", body, prefix=prefix)
        yield starting_with("(void)dest;", next(of_line.functions()))


def cray_transfers(p: str, prefix: str) -> Iterator[Function]:
    """A quiet completes them, so a transfer's handle holds nothing."""
    typed = [(f"{t.name}_{{}}", t.c) for t in (types.TYPES["char"], *types.OLD_ORDERED)]
    sized = [(f"{{}}{size}", "void") for size in ("", 16, 32, 64, 128, "mem")]
    for verb in ("put", "get"):
        for pattern, c in typed + sized:
            stem = pattern.format(verb)
            standard = f"shmem_{stem}64_nbi" if stem == verb else f"shmem_{stem}_nbi"
            parameters = f"{c} *dest, const {c} *source, size_t nelems, int pe, void **handle"
            call = f"{standard}(dest, source, nelems, pe)"
            function = renamed(p, f"{prefix}{stem}_nb", "void", parameters, call)
            yield starting_with("if (handle) *handle = NULL;", function)
    wait = renamed(p, f"{prefix}wait_nb", "void", "void *handle", "shmem_quiet()")
    yield starting_with("(void)handle;", wait)


def forwarded(p: str, function: Function, standard: Function) -> Function:
    """The function as a call of a standard one, whose elements are as wide."""
    arguments = ", ".join(
        argument if own == other else f"({other.removesuffix(argument).strip()}){argument}"
        for own, other, argument in zip(
            function.parameters, standard.parameters, function.arguments, strict=True
        )
    )
    cast = "" if function.returns == standard.returns else f"({function.returns})"
    call = function.forwarding(f"{cast}{p}{standard.name}({arguments})")
    body = f"{advice('use ' + standard.name)}\n    {call}"
    return replace(function, name=p + function.name, body=body)


def signed_bitwise_atomics(p: str) -> Iterator[Function]:
    for family in (f for f in GROUPS["atomics"] if f.types is types.BITWISE_AMO):
        signed = replace(family, types=types.OLD_AMO).functions()
        unsigned = replace(family, types=types.named("uint ulong ulonglong")).functions()
        yield from (forwarded(p, *pair) for pair in zip(signed, unsigned, strict=True))


def fixed_width(p: str) -> Iterator[tuple[Function, bool]]:
    """Each of Open MPI's routines on fixed-width types, and whether it has a shmem_ name too."""
    for family in (f for f in families() if f.types):
        names = next((n for stems, n in FIXED_WIDTH if re.fullmatch(stems, family.stem)), "")
        for element in types.named(names):
            is_standard = element in family.types
            as_wide = element if is_standard else types.TYPES[SAME_WIDTH[element.name]]
            own = replace(family, types=(element,), prefix="shmemx_").functions()
            standard = replace(family, types=(as_wide,)).functions()
            yield forwarded(p, next(own), next(standard)), not is_standard


def in_shmem_h(p: str) -> list[Function]:
    """Without those that the header declares only on a condition."""
    return [*cache_routines(p), *signed_bitwise_atomics(p), *cray_transfers(p, "shmem_")]


def prototypes(functions: Iterable[Function]) -> Iterator[str]:
    return guarded((f.family, f"{f.signature(f.name)};") for f in functions)


def declarations() -> Iterator[str]:
    return prototypes(in_shmem_h(""))


def twin_declarations() -> Iterator[str]:
    yield "\n/* Routines that other libraries have */"
    yield from prototypes([*unprefixed("p"), untyped_swap("p"), *in_shmem_h("p")])


def open_mpi_declarations() -> Iterator[str]:
    for p in ("", "p"):
        yield from prototypes([malloc_with_hint(p)])
        for function, has_alias in fixed_width(p):
            yield from prototypes([function])
            if has_alias:
                yield f"#define {function.name.replace('shmemx_', 'shmem_')} {function.name}"


def cray_declarations() -> Iterator[str]:
    return prototypes(f for p in ("", "p") for f in cray_transfers(p, "shmemx_"))


def routines(p: str) -> Iterator[Function]:
    yield from (*unprefixed(p), untyped_swap(p), *in_shmem_h(p), malloc_with_hint(p))
    yield from cray_transfers(p, "shmemx_")
    yield from (function for function, _ in fixed_width(p))


def source() -> str:
    """The definitions are weak, so that a program's own win in a static link too."""
    return (
        '#define SHMEMX_UNPREFIXED_NAMES\n#include "base/forwarding.h"\n'
        '#include "runtime/companions.h"\n\n#include <pshmemx.h>\n\n#undef shmem_swap\n'
        + "".join(
            f"\n__attribute__((weak)) {f.signature(f.name)} {{\n    {f.body}\n}}\n"
            for f in (*routines(""), *routines("p"))
        )
    )
