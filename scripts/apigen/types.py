"""The standard's types, and the sets of them that each family of routines takes."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Type:
    name: str  # as it stands in a routine's name
    c: str
    kind: str  # signed, unsigned, char, real or complex
    alias: bool = False  # a typedef of another type in this table

    @property
    def code(self) -> str:
        """The type as the untyped core takes it."""
        return f"ORIEL_{self.kind.upper()} | sizeof({self.c})"


TYPES = {
    t.name: t
    for t in (
        Type("float", "float", "real"),
        Type("double", "double", "real"),
        Type("longdouble", "long double", "real"),
        Type("char", "char", "char"),
        Type("schar", "signed char", "signed"),
        Type("short", "short", "signed"),
        Type("int", "int", "signed"),
        Type("long", "long", "signed"),
        Type("longlong", "long long", "signed"),
        Type("uchar", "unsigned char", "unsigned"),
        Type("ushort", "unsigned short", "unsigned"),
        Type("uint", "unsigned int", "unsigned"),
        Type("ulong", "unsigned long", "unsigned"),
        Type("ulonglong", "unsigned long long", "unsigned"),
        *(Type(f"int{n}", f"int{n}_t", "signed", alias=True) for n in (8, 16, 32, 64)),
        *(Type(f"uint{n}", f"uint{n}_t", "unsigned", alias=True) for n in (8, 16, 32, 64)),
        Type("size", "size_t", "unsigned", alias=True),
        Type("ptrdiff", "ptrdiff_t", "signed", alias=True),
        Type("complexf", "float _Complex", "complex"),
        Type("complexd", "double _Complex", "complex"),
    )
}


def named(names: str) -> tuple[Type, ...]:
    return tuple(TYPES[name] for name in names.split())


COMPLEX = named("complexf complexd")
RMA = tuple(t for t in TYPES.values() if t not in COMPLEX)
ARITHMETIC = RMA + COMPLEX
STANDARD_AMO = named(
    "int long longlong uint ulong ulonglong int32 int64 uint32 uint64 size ptrdiff"
)
EXTENDED_AMO = named("float double") + STANDARD_AMO
BITWISE_AMO = named("uint ulong ulonglong int32 int64 uint32 uint64")
BITWISE_REDUCE = named(
    "uchar ushort uint ulong ulonglong int8 int16 int32 int64 uint8 uint16 uint32 uint64 size"
)
REALS = named("float double")
SHORTS = named("short ushort")
SINGLE_WAIT = SHORTS + STANDARD_AMO
OLD_AMO = named("int long longlong")
OLD_EXTENDED_AMO = named("float double") + OLD_AMO
OLD_INTEGER = named("short") + OLD_AMO
OLD_ORDERED = OLD_INTEGER + named("float double longdouble")
OLD_ARITHMETIC = OLD_ORDERED + COMPLEX


def distinct(types: tuple[Type, ...]) -> tuple[Type, ...]:
    """Drops each typedef whose base type is in the set: a generic may not list both."""
    kinds = {t.kind for t in types if not t.alias}
    return tuple(t for t in types if not (t.alias and t.kind in kinds))
