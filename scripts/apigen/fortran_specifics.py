"""The generic names of Fortran's module `shmem`, and the specific procedures behind each."""

import itertools
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from .fortran import moves_halves, routines
from .model import Function
from .routines import families

UNTYPED = "type(*)"
# Each of Fortran's types, with the C types that are the same.
NUMBERS = {
    "integer(c_int8_t)": ("schar", "int8"),
    "integer(c_int16_t)": ("short", "int16"),
    "integer(c_int)": ("int", "int32"),
    "integer(c_int64_t)": ("longlong", "int64"),
    "real(c_float)": ("float",),
    "real(c_double)": ("double",),
    "complex(c_float_complex)": ("complexf",),
    "complex(c_double_complex)": ("complexd",),
}
# C has no routines that move these, so they travel as another type.
CARRIERS = {
    "logical": "int",
    "character(kind=c_char)": "char",
    "complex(c_float_complex)": "float",
    "complex(c_double_complex)": "double",
}
MOVERS = r"(ib)?(put|get).*|iput|iget|broadcast|f?collect|alltoall"
# The type that a word in the name of an older routine stands for.
NAMED = {
    "logical": "logical",
    "character": "character(kind=c_char)",
    "complex": "complex(c_float_complex)",
    "comp4": "complex(c_float_complex)",
    "comp8": "complex(c_double_complex)",
    "real8": "real(c_double)",
}
# The ranks of dest and source. Every further pair makes each `use shmem` slower to compile.
RANKS = ((0, 0), (0, 1), (1, 0), (1, 1), (2, 2), (3, 3))
RANKS_WITH_WIDE_COUNTS = ((0, 0), (1, 1))
# The template has the first two, and generics cover the waits. In Fortran's names 8 counts bytes.
LEFT_OUT = r"shmem_(pcontrol|info_get_name|wait|wait_until|.*(put|get)8.*)"
COUNT_TYPES = ("size_t", "ptrdiff_t")


@dataclass(frozen=True)
class Specific:
    function: Function
    element: str  # the Fortran type of the buffers
    halves: bool  # each element is two of the C function's
    ranks: tuple[int, int]
    narrow: tuple[str, ...]  # the arguments that are default integers, but wider in C

    @property
    def lasting_buffer(self) -> str:
        """The local argument that a non-blocking call still uses after it returns."""
        if not self.function.family.stem.endswith("_nbi"):
            return ""
        if "fetch" in self.function.arguments:
            return "fetch"
        return "dest" if "get" in self.function.name else "source"

    def rank(self, argument: str) -> int:
        return dict(zip(("dest", "source"), self.ranks, strict=True)).get(argument, 0)

    @property
    def described(self) -> str:
        """The argument that comes as a descriptor, so that the compiler never passes a copy."""
        lasting = self.lasting_buffer
        return lasting if self.element == UNTYPED or self.rank(lasting) else ""


def c_types(function: Function) -> dict[str, str]:
    """The C type of each argument."""
    pairs = zip(function.parameters, function.arguments, strict=True)
    return {argument: parameter.removesuffix(argument).strip() for parameter, argument in pairs}


def variants(function: Function, element: str, halves: bool = False) -> Iterator[Specific]:
    """A specific for each pair of ranks, and for counts of 4 and of 8 bytes."""
    types = c_types(function)
    flags = tuple(a for a, c in types.items() if c == "long")
    counts = tuple(a for a, c in types.items() if c in COUNT_TYPES)
    choices = [counts, ()]
    if function.returns == "void *":  # c_sizeof has 8 bytes, and the other count often 4
        choices += [(count,) for count in counts]
    has_ranks = element != UNTYPED and {"dest", "source"} <= types.keys()
    for ranks, narrow in itertools.product(RANKS if has_ranks else RANKS[:1], choices):
        if narrow == counts or ranks in RANKS_WITH_WIDE_COUNTS:
            yield Specific(function, element, halves, ranks, narrow + flags)


def of_the_standard() -> Iterator[tuple[str, Specific]]:
    """Typed routines go by their generic names, as in C11."""
    for family in (f for f in families() if f.prefix == "shmem_"):
        for function in (*family.functions(), *family.extensions()):
            name = f"shmem_{family.stem}"
            if not function.type:
                if not re.fullmatch(LEFT_OUT, function.name):
                    yield from ((function.name, v) for v in variants(function, UNTYPED))
                if family.stem in ("signal_add", "signal_set"):
                    yield from ((name, v) for v in variants(function, UNTYPED))
            elif family.generic:
                yield from ((name, v) for v in typed_variants(function))


def typed_variants(function: Function) -> Iterator[Specific]:
    assert function.type
    in_family = {t.name for t in function.family.types}
    for element, twins in NUMBERS.items():
        if function.type.name == next((t for t in twins if t in in_family), None):
            yield from variants(function, element)
    for element, carrier in CARRIERS.items():
        if function.type.name == carrier and re.fullmatch(MOVERS, function.family.stem):
            yield from variants(function, element, element.startswith("complex"))


def of_version_1_4() -> Iterator[tuple[str, Specific]]:
    """The names of shmem.fh, but for those that programs give to variables."""
    for name, function in routines().items():
        if name in ("my_pe", "num_pes", "shmem_put", "shmem_get", "shmem_pcontrol"):
            continue
        element = UNTYPED
        if function.type:
            element = next((e for e, c in NUMBERS.items() if function.type.name in c), UNTYPED)
        element = NAMED.get([*name.split("_"), ""][1], element)
        yield from ((name, v) for v in variants(function, element, moves_halves(name, function)))


def generics() -> dict[str, list[Specific]]:
    found: dict[str, dict[Specific, None]] = defaultdict(dict)
    for name, specific in (*of_the_standard(), *of_version_1_4()):
        found[name][specific] = None
    return {name: list(specifics) for name, specifics in found.items()}
