"""The source of Fortran's module `shmem`, and the C functions that adapt some of its calls.

The module has no code, so one library serves every compiler. Each specific procedure is bound to
the C function itself, or to an adapter that converts the arguments and then jumps to it.
"""

import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from .fortran import constants
from .fortran_specifics import UNTYPED, Specific, c_types, generics

SCALARS = {
    "int": "integer(c_int)",
    "long": "integer(c_long)",
    "size_t": "integer(c_size_t)",
    "ptrdiff_t": "integer(c_intptr_t)",
    "uint64_t": "integer(c_int64_t)",
    "double": "real(c_double)",
    "void *": "type(c_ptr)",
}
REGISTER_ARGUMENTS = 6  # on x86-64; other processors have more
ARRAYS = ("ivars", "cmp_values", "indices", "target_pes", "pWrk", "pSync")
HANDLES = {
    "shmem_team_t": ("SHMEM_TEAM_INVALID", "SHMEM_TEAM_WORLD", "SHMEM_TEAM_SHARED"),
    "shmem_ctx_t": ("SHMEM_CTX_INVALID", "SHMEM_CTX_DEFAULT"),
}
# How gfortran, Intel's compilers and the others are told to take an argument of any rank.
ANY_RANK = (
    "!GCC$ ATTRIBUTES NO_ARG_CHECK ::",
    "!DEC$ ATTRIBUTES NO_ARG_CHECK ::",
    "!DIR$ IGNORE_TKR",
)


def fortran_type(specific: Specific, c: str) -> str:
    element = specific.function.type
    if c == "void" or (element and c == element.c):
        return specific.element
    return f"type({c})" if c.startswith("shmem_") else SCALARS[c]


def value_declaration(specific: Specific, name: str, c: str) -> str:
    is_element = name in ("value", "cond", "cmp_value")
    if name in specific.narrow or (c == "int" and not is_element):
        return f"integer(c_int), value :: {name}"
    return f"{fortran_type(specific, c)}, value :: {name}"


def buffer_declarations(specific: Specific, name: str, c: str) -> Iterator[str]:
    """TARGET tells the optimizer that later calls may read and write the buffer."""
    declared = fortran_type(specific, c.removeprefix("const").rstrip("*").strip())
    rank = specific.rank(name)
    # INOUT refuses an expression, whose value would not last until a non-blocking put reads it.
    intent = "in" if c.startswith("const") and name != specific.lasting_buffer else "inout"
    if name == specific.described:
        shape = f"({','.join(':' * rank) or '..'})"
    elif declared == UNTYPED:
        yield from (f"{directive} {name}" for directive in ANY_RANK)
        shape = "(*)"
    else:
        shape = f"({'1,' * (rank - 1)}*)" if rank or name in ARRAYS else ""
    yield f"{declared}, target, intent({intent}) :: {name}{shape}"


def declarations(specific: Specific, name: str, c: str) -> Iterable[str]:
    if name == "ptr" or "*" not in c:
        return [value_declaration(specific, name, c)]
    if c == "void **":
        return [f"integer(c_intptr_t) :: {name}"]
    if name == "pSync":
        return ["integer(c_int), target :: pSync(*)"]
    if name == "status" and c.startswith("const"):
        return ["integer(c_int), intent(in), optional :: status(*)"]
    if name == "target_pes":
        return ["integer(c_int), intent(in) :: target_pes(*)"]
    if name.endswith("config") and c.startswith("const"):
        return [f"type({c.split()[1]}), intent(in), optional :: {name}"]
    return buffer_declarations(specific, name, c)


def interface(specific: Specific) -> str:
    """The interface body, with {0} for its name."""
    function = specific.function
    kind = "subroutine" if function.returns == "void" else "function"
    lines = ["import"]
    for name, c in c_types(function).items():
        lines += declarations(specific, name, c)
    if function.name.endswith("_accessible"):
        lines.append("logical :: {0}")
    elif kind == "function":
        # Only a routine with no count returns an element, and the others a status or an index.
        returns_element = function.family.returns == "{T}"
        lines.append(
            f"{specific.element if returns_element else SCALARS[function.returns]} :: {{0}}"
        )
    head = wrapped(f"{kind} {{0}}({', '.join(function.arguments)})")
    binding = f'  bind(c, name="{symbol(specific)}")'
    return "\n".join([f"{head} &", binding, *(f"  {line}" for line in lines), "end"])


def wrapped(statement: str) -> str:
    return " &\n    ".join(textwrap.wrap(statement, 110))


def symbol(specific: Specific) -> str:
    """The C function that the specific is bound to."""
    marks = [*specific.narrow, *["halves"] * specific.halves, *["array"] * bool(specific.described)]
    stem = specific.function.name.partition("_")[2]
    return "_".join(["shmemx_fortran", stem, *marks]) if marks else specific.function.name


def adapter(specific: Specific) -> str:
    function = specific.function
    parameters, arguments = [], {}
    for name, c in c_types(function).items():
        if name == specific.described:
            parameters.append(f"const struct oriel_fortran_array *{name}")
            routine = f'"{function.name}", __builtin_return_address(0)'
            arguments[name] = f'oriel_fortran_start_of({name}, "{name}", {routine})'
            continue
        is_narrow = name in specific.narrow
        parameters.append(f"{'int' if is_narrow else c} {name}")
        doubled = specific.halves and name in ("nelems", "nreduce", "bsize", "dst", "sst")
        arguments[name] = f"{'2 * ' * doubled}{f'({c})' * is_narrow}{name}"
    callee = function.name
    if specific.halves and function.family.stem in ("iput", "iget"):  # a block for each element
        arguments["nelems"] = "2, (size_t)nelems"
        callee = callee.replace("_iput", "_ibput").replace("_iget", "_ibget")
    call = f"{callee}({', '.join(arguments.values())})"
    # A call that changes the arguments on the stack need not become a jump.
    on_stack = function.arguments[REGISTER_ARGUMENTS:]
    if callee != function.name or any(arguments[name] != name for name in on_stack):
        body = function.forwarding(call)
    else:
        body = f"{call};" if function.returns == "void" else f"return {call};"
    signature = replace(function, parameters=tuple(parameters)).signature(symbol(specific))
    return f"\nORIEL_FORTRAN {signature} {{\n    {body}\n}}\n"


def specifics() -> list[Specific]:
    return list(dict.fromkeys(s for members in generics().values() for s in members))


def adapters() -> str:
    needed = {symbol(s): adapter(s) for s in specifics() if symbol(s) != s.function.name}
    includes = ("fortran/arrays.h", "fortran/binding.h", "runtime/generated/fortran_support.h")
    return "".join(f'#include "{name}"\n' for name in includes) + "".join(needed.values())


def constant_declarations() -> Iterator[str]:
    for in_c, value in constants().items():
        # Fortran ignores case, so SHMEM_SIGNAL_SET and SHMEM_SIGNAL_ADD would name routines.
        name = in_c.replace("SHMEM_SIGNAL_", "SHMEM_SIGNAL_OP_")
        handle = next((kind for kind, names in HANDLES.items() if name in names), None)
        if handle:
            yield f"type({handle}), parameter, public :: {name} = {handle}({value})"
        else:
            declared = "integer(c_int)" if value.isdigit() else "character(*)"
            yield f"{declared}, parameter, public :: {name} = {value}"


def module() -> str:
    """Each specific has a body of its own: given `procedure(shared)`, gfortran 12 ignores VALUE."""
    numbered: dict[str, str] = {}
    blocks = []
    for name, members in generics().items():
        listed = (numbered.setdefault(interface(s), f"shmem_{len(numbered)}") for s in members)
        names = wrapped("procedure " + ", ".join(dict.fromkeys(listed)))
        blocks.append(f"public {name}\ninterface {name}\n  {names}\nend interface")
    parts = {
        "@CONSTANTS@": constant_declarations(),
        "@SPECIFICS@": (text.format(name) for text, name in numbered.items()),
        "@GENERICS@": blocks,
    }
    text = (Path(__file__).parent / "templates" / "shmem.f90.in").read_text()
    for mark, lines in parts.items():
        text = text.replace(mark, "\n".join(lines))
    return "! Generated by scripts/apigen: edit its table, not this file.\n" + text
