"""Routines outside OpenSHMEM 1.6 that other libraries have. Each stands for a standard one."""

from collections.abc import Iterator
from dataclasses import replace

from . import types
from .model import Family, Function
from .routines import GROUPS


def advice(text: str) -> str:
    return f'shmemx_oriel_not_portable(__func__, __builtin_return_address(0), "{text}");'


def unprefixed() -> Iterator[Function]:
    for name, returns, parameters, call in (
        ("my_pe", "int", "", "shmem_my_pe()"),
        ("num_pes", "int", "", "shmem_n_pes()"),
        ("globalexit", "void", "int status", "shmem_global_exit(status)"),
    ):
        lead = "" if returns == "void" else "return "
        body = f"{advice('use ' + call.partition('(')[0])}\n    {lead}{call};"
        yield from Family(name, returns, parameters, body, prefix="").functions()


def cache_routines() -> Iterator[Function]:
    body = advice("remove the call, which does nothing")
    for stem in ("clear_cache{}_inv", "set_cache{}_inv", "udcflush{}"):
        yield from Family(stem.format(""), "void", "", body).functions()
        of_line = Family(stem.format("_line"), "void", "void *dest", f"(void)dest;\n    {body}")
        yield from of_line.functions()


def signed_bitwise_atomics() -> Iterator[Function]:
    for family in (f for f in GROUPS["atomics"] if f.types is types.BITWISE_AMO):
        for function in replace(family, types=types.OLD_AMO).functions():
            assert function.type
            name, c = function.type.name, function.type.c
            twin = function.name.replace(f"_{name}_", f"_u{name}_")
            arguments = ", ".join(
                f"(unsigned {parameter.removesuffix(argument).strip()}){argument}"
                if argument in ("fetch", "dest", "value")
                else argument
                for parameter, argument in zip(function.parameters, function.arguments, strict=True)
            )
            lead = "" if function.returns == "void" else f"return ({c})"
            body = f"{advice('use ' + twin)}\n    {lead}{twin}({arguments});"
            yield replace(function, body=body)


def declarations() -> Iterator[str]:
    return (f"{f.signature(f.name)};" for f in (*cache_routines(), *signed_bitwise_atomics()))


def source() -> str:
    """The definitions are weak, so that a program's own win in a static link too."""
    return (
        '#define SHMEMX_UNPREFIXED_NAMES\n#include "check/portability.h"\n\n#include <shmem.h>\n'
        + "".join(
            f"\n__attribute__((weak)) {f.signature(f.name)} {{\n    {f.body}\n}}\n"
            for f in (*unprefixed(), *cache_routines(), *signed_bitwise_atomics())
        )
    )
