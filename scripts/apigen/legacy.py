"""Routines outside OpenSHMEM 1.6 that other libraries have. Each stands for a standard one."""

import re
from collections.abc import Iterator
from dataclasses import replace

from . import types
from .model import Family, Function
from .routines import GROUPS, families

# The stems for which Open MPI's shmemx.h has routines on fixed-width types.
FIXED_WIDTH = (
    ("p|g|.*_to_all", "int16 int32 int64"),
    ("c?swap|set|fetch|f?add|f?inc|wait|wait_until", "int32 int64"),
    ("atomic_(fetch_)?(and|or|xor)", "int32 int64 uint32 uint64"),
)
SAME_WIDTH = {"int16": "short", "int32": "int", "int64": "longlong"}


def advice(text: str) -> str:
    return f'shmemx_oriel_not_portable(__func__, __builtin_return_address(0), "{text}");'


def renamed(name: str, returns: str, parameters: str, call: str) -> Function:
    function = next(Family(name, returns, parameters, "", prefix="").functions())
    body = f"{advice('use ' + call.partition('(')[0])}\n    {function.forwarding(call)}"
    return replace(function, body=body)


def unprefixed() -> Iterator[Function]:
    yield renamed("my_pe", "int", "", "shmem_my_pe()")
    yield renamed("num_pes", "int", "", "shmem_n_pes()")
    yield renamed("globalexit", "void", "int status", "shmem_global_exit(status)")


def malloc_with_hint() -> Iterator[Function]:
    """The hint names a kind of memory, and Oriel has one kind."""
    call = "shmem_malloc(size)"
    function = renamed("shmemx_malloc_with_hint", "void *", "size_t size, long hint", call)
    yield replace(function, body=f"(void)hint;\n    {function.body}")


def cache_routines() -> Iterator[Function]:
    body = advice("remove the call, which does nothing")
    for stem in ("clear_cache{}_inv", "set_cache{}_inv", "udcflush{}"):
        yield from Family(stem.format(""), "void", "", body).functions()
        of_line = Family(stem.format("_line"), "void", "void *dest", f"(void)dest;\n    {body}")
        yield from of_line.functions()


def forwarded(function: Function, twin: Function) -> Function:
    """The function as a call of its twin, whose elements are as wide."""
    arguments = ", ".join(
        argument if own == other else f"({other.removesuffix(argument).strip()}){argument}"
        for own, other, argument in zip(
            function.parameters, twin.parameters, function.arguments, strict=True
        )
    )
    cast = "" if function.returns == twin.returns else f"({function.returns})"
    call = function.forwarding(f"{cast}{twin.name}({arguments})")
    return replace(function, body=f"{advice('use ' + twin.name)}\n    {call}")


def signed_bitwise_atomics() -> Iterator[Function]:
    for family in (f for f in GROUPS["atomics"] if f.types is types.BITWISE_AMO):
        signed = replace(family, types=types.OLD_AMO).functions()
        unsigned = replace(family, types=types.named("uint ulong ulonglong")).functions()
        yield from map(forwarded, signed, unsigned)


def fixed_width() -> Iterator[tuple[Function, bool]]:
    """Each of Open MPI's routines on fixed-width types, and whether it has a shmem_ name too."""
    for family in (f for f in families() if f.types):
        names = next((n for stems, n in FIXED_WIDTH if re.fullmatch(stems, family.stem)), "")
        for element in types.named(names):
            standard = element in family.types
            twin = element if standard else types.TYPES[SAME_WIDTH[element.name]]
            own = replace(family, types=(element,), prefix="shmemx_")
            twins = replace(family, types=(twin,))
            yield forwarded(next(own.functions()), next(twins.functions())), not standard


def declarations() -> Iterator[str]:
    return (f"{f.signature(f.name)};" for f in (*cache_routines(), *signed_bitwise_atomics()))


def extension_declarations() -> Iterator[str]:
    yield from (f"{f.signature(f.name)};" for f in malloc_with_hint())
    for function, has_alias in fixed_width():
        yield f"{function.signature(function.name)};"
        if has_alias:
            yield f"#define {function.name.replace('shmemx_', 'shmem_')} {function.name}"


def source() -> str:
    """The definitions are weak, so that a program's own win in a static link too."""
    routines = [*unprefixed(), *cache_routines(), *signed_bitwise_atomics(), *malloc_with_hint()]
    routines += [function for function, _ in fixed_width()]
    return (
        '#define SHMEMX_UNPREFIXED_NAMES\n#include "base/forwarding.h"\n'
        '#include "runtime/companions.h"\n\n#include <shmemx.h>\n'
        + "".join(
            f"\n__attribute__((weak)) {f.signature(f.name)} {{\n    {f.body}\n}}\n"
            for f in routines
        )
    )
