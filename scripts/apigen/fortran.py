"""The Fortran routines of OpenSHMEM 1.4 and of vendors, each with the C function that it calls."""

import re
from collections.abc import Iterator
from pathlib import Path

from .model import Family, Function
from .routines import ACTIVE_SET, functions
from .types import TYPES

# The C type in the type table, by the name that a Fortran routine gives it.
KINDS = {
    "int2": TYPES["short"],
    "int4": TYPES["int"],
    "int8": TYPES["longlong"],
    "real4": TYPES["float"],
    "real8": TYPES["double"],
    "comp4": TYPES["complexf"],
    "comp8": TYPES["complexd"],
}
DEFAULT_KINDS = {
    "integer": TYPES["int"],
    "logical": TYPES["int"],
    "real": TYPES["float"],
    "double": TYPES["double"],
    "character": TYPES["char"],
}
# Fortran's 4 and 8 count bytes, and the others bits.
BITS = {"4": 32, "8": 64, "32": 32, "64": 64, "128": 128}

SAME_AS_IN_C = (
    "init finalize global_exit my_pe n_pes pe_accessible addr_accessible ptr info_get_version "
    "fence quiet barrier barrier_all putmem getmem putmem_nbi getmem_nbi "
    "alltoall32 alltoall64 alltoalls32 alltoalls64"
)
TYPED = (
    "add cswap fadd fetch finc inc set swap wait wait_until "
    "and_to_all or_to_all xor_to_all max_to_all min_to_all sum_to_all prod_to_all"
)


def support() -> Iterator[tuple[str, Function, str]]:
    """What liboriel adds for routines with no twin in C: Fortran name, function, profile kind."""

    def row(
        name: str, stem: str, returns: str, parameters: str, call: str, kind: str
    ) -> tuple[str, Function, str]:
        body = ("" if returns == "void" else "return ") + call.replace("SITE", site(name)) + ";"
        size = {"COLLECTIVE": 16, "PUT": 8, "GET": 8}.get(kind)
        sizes = ((stem, size),) if size else ()
        family = Family(stem, returns, parameters, body, sizes=sizes, prefix="shmemx_")
        return name, next(family.functions()), kind

    def site(name: str) -> str:
        return f'oriel_site_of("{name}")'

    for name, length in (("shpalloc", True), ("shpclmove", True), ("shpdeallc", False)):
        parameters = f"void **addr, {'int length, ' * length}int *status, int aborts"
        call = f"*status = oriel_{name}(SITE, addr, {'length, ' * length}aborts)"
        yield row(name, name, "void", parameters, call, "BARRIER")
    for verb, returns, kind in (
        ("set", "void", "LOCK"),
        ("test", "int", "LOCK"),
        ("clear", "void", "ORDERING"),
    ):
        call = f"oriel_lock_of_size(SITE, ORIEL_LOCK_{verb.upper()}, lock, sizeof *lock)"
        yield row(f"shmem_{verb}_lock", f"int4_{verb}_lock", returns, "int *lock", call, kind)
    for verb in ("put", "get"):
        stem = f"complex_i{verb}"
        parameters = "void *dest, const void *source, int dst, int sst, size_t nelems, int pe"
        call = (
            f"oriel_transfer_strided(SITE, ORIEL_{verb.upper()}, SHMEM_CTX_DEFAULT, dest, source, "
            "2 * (ptrdiff_t)dst, 2 * (ptrdiff_t)sst, 2, nelems, sizeof(float), pe)"
        )
        yield row(f"shmem_{stem}", stem, "void", parameters, call, verb.upper())
    for op in ("max", "min", "sum", "prod"):
        stem = f"real16_{op}_to_all"
        parameters = f"void *dest, const void *source, int nreduce, {ACTIVE_SET}, "
        parameters += "void *pWrk, long *pSync"
        call = (
            "oriel_reduce_to_all(SITE, oriel_active_set(SITE, PE_start, logPE_stride, PE_size, "
            f"pSync), ORIEL_OP_{op.upper()}, oriel_real16(SITE), dest, source, nreduce, pWrk)"
        )
        yield row(f"shmem_{stem}", stem, "void", parameters, call, "COLLECTIVE")


def twins() -> Iterator[tuple[str, str]]:
    """Fortran and C names without shmem_. Pairs for which C has no function are dropped later."""
    yield from ((stem, stem) for stem in SAME_AS_IN_C.split())
    for stem in ("swap", "cswap", "fadd", "finc", "wait", "wait_until"):
        yield stem, f"int_{stem}"
    yield from (("put", "put64"), ("get", "get64"))
    # Open MPI has these, which work on the numbers' bits.
    for kind, bits in (("real8", "longlong"), ("comp4", "int"), ("comp8", "longlong")):
        yield f"{kind}_xor_to_all", f"{bits}_xor_to_all"
    for pattern in ("put{}", "get{}", "put{}_nbi", "get{}_nbi", "iput{}", "iget{}"):
        stem, strided = pattern.format(""), pattern.startswith("i")
        yield from ((pattern.format(size), pattern.format(bits)) for size, bits in BITS.items())
        if not strided:
            yield f"complex_{stem}", pattern.format(32)
        for kind, element in DEFAULT_KINDS.items():
            if not (strided and kind == "character"):
                yield f"{kind}_{stem}", f"{element.name}_{stem}"
    for stem in ("broadcast", "collect", "fcollect"):
        yield from ((f"{stem}{size}", f"{stem}{bits}") for size, bits in BITS.items())
    for kind, element in KINDS.items():
        stems = [stem for stem in TYPED.split() if kind != "int2" or stem.endswith("_to_all")]
        yield from ((f"{kind}_{stem}", f"{element.name}_{stem}") for stem in stems)


def for_profiling() -> Iterator[Function]:
    yield from Family("pcontrol", "void", "int level", "").functions()
    yield from Family("wtime", "double", "", "", prefix="shmemx_").functions()
    yield from Family("region_end", "void", "", "", prefix="shmemx_").functions()


def routines() -> dict[str, Function]:
    in_c = {f.name: f for f in functions()}
    return {
        **{f"shmem_{name}": in_c[f"shmem_{c}"] for name, c in twins() if f"shmem_{c}" in in_c},
        "start_pes": in_c["start_pes"],
        "my_pe": in_c["shmem_my_pe"],
        "num_pes": in_c["shmem_n_pes"],
        **{name: function for name, function, _ in support()},
        **{f.name: f for f in for_profiling()},
    }


def moves_halves(name: str, function: Function) -> bool:
    """Whether a routine on complex numbers passes each to its C function as two elements."""
    is_whole = function.type and function.type.kind == "complex"
    return name.startswith("shmem_comp") and function.name.startswith("shmem_") and not is_whole


def binding(name: str, function: Function) -> str:
    """Fortran passes all by reference, and its counts and strides are default integers."""
    parameters, arguments = [], []
    for parameter, argument in zip(function.parameters, function.arguments, strict=True):
        c = parameter.removesuffix(argument).strip()
        if "*" in c:
            parameters.append(parameter)
            arguments.append(argument)
        elif c in ("size_t", "ptrdiff_t") or argument == "nreduce":
            # A COMPLEX is aligned only as its two halves are.
            parameters.append(f"const int *{argument}")
            arguments.append(f"{'2 * ' * moves_halves(name, function)}({c})*{argument}")
        else:
            parameters.append(f"const {c} *{argument}")
            arguments.append(f"*{argument}")
    body = function.forwarding(f"{function.name}({', '.join(arguments)})")
    return (
        f"\nORIEL_FORTRAN {function.returns} {name}_({', '.join(parameters) or 'void'}) {{\n"
        f"    {body}\n}}\n"
    )


def constants() -> dict[str, str]:
    """The value of each constant of shmem.h. That of a handle is its number."""
    in_c = (Path(__file__).parent / "templates" / "shmem.h.in").read_text()
    texts = dict(re.findall(r"^#define (SHMEM_(?!ORIEL_)\w+) (.+)$", in_c, re.MULTILINE))
    values = {"SHMEM_VENDOR_STRING": texts.pop("SHMEM_VENDOR_STRING")}
    for name, text in texts.items():
        number = int(re.findall(r"\b\d+", texts.get(text, text))[0])
        # pSync has as many bytes as in C.
        values[name] = str(2 * number if name.endswith("SYNC_SIZE") else number)
    return values


def header() -> str:
    """The constants of OpenSHMEM 1.4, in lines that are both fixed form and free form."""
    values = constants()
    lines = [
        "! Generated by scripts/apigen: edit its table, not this file.",
        "! OpenSHMEM's constants, for fixed form and free form. As in the",
        "! standard, a program declares the functions that it calls.",
    ]
    for name, value in values.items():
        if re.search(r"_VERSION|_NAME_LEN|_CMP_|_SYNC_|_WRKDATA_", name):
            lines += [f"      integer {name}", f"      parameter ({name} = {value})"]
    lines += [
        "      character(len=SHMEM_MAX_NAME_LEN) SHMEM_VENDOR_STRING",
        f"      parameter (SHMEM_VENDOR_STRING = {values['SHMEM_VENDOR_STRING']})",
        "! Divides by zero under options such as -fdefault-integer-8.",
        "      integer SHMEM_NEEDS_4_BYTE_INTEGERS",
        "      parameter (SHMEM_NEEDS_4_BYTE_INTEGERS = 1 / (32 / bit_size(0)))",
    ]
    return "\n".join(lines) + "\n"


def result_types() -> str:
    """Each function with its type, in the words of gfortran's parse tree."""
    types = {"int": "INTEGER 4", "long long": "INTEGER 8", "void *": "INTEGER 8"}
    types |= {"float": "REAL 4", "double": "REAL 8"}
    lines = ["# Generated by scripts/apigen: edit its table, not this file."]
    for name, function in sorted(routines().items()):
        if function.returns != "void":
            is_logical = name.endswith("_accessible")
            lines.append(f"{name} {'LOGICAL 4' if is_logical else types[function.returns.strip()]}")
    return "\n".join(lines) + "\n"


def fortran_headers() -> dict[str, str]:
    return {
        **dict.fromkeys(("include/shmem.fh", "include/mpp/shmem.fh"), header()),
        "src/fortran/generated/result-types.txt": result_types(),
    }


def fortran_sources() -> dict[str, str]:
    added = [function for _, function, _ in support()]
    prototypes = "".join(f"{f.signature(p + f.name)};\n" for f in added for p in ("", "p"))
    entry_points = "".join(
        f"\n{f.signature('p' + f.name)} {{\n    {f.body}\n}}\nORIEL_WEAK_TWIN({f.name});\n"
        for f in added
    )
    guard = "ORIEL_RUNTIME_GENERATED_FORTRAN_SUPPORT_H"
    include = '#include "runtime/generated/fortran_support.h"\n'
    return {
        "src/runtime/generated/fortran_support.h": "/* What liboriel exports for liboriel_fortran "
        f"alone. */\n#ifndef {guard}\n#define {guard}\n\n#pragma GCC visibility push(default)\n"
        f"{prototypes}#pragma GCC visibility pop\n\n#endif\n",
        "src/api/generated/fortran_support.c": '#include "api/entry.h"\n'
        f'#include "api/fortran_support.h"\n{include}{entry_points}',
        "src/fortran/generated/bindings.c": f'#include "fortran/binding.h"\n{include}'
        + "".join(binding(name, function) for name, function in routines().items()),
    }
