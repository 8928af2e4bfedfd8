"""A family of routines, and its expansion into the functions that the library exports."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from .types import Type


@dataclass(frozen=True)
class Function:
    name: str
    returns: str
    parameters: tuple[str, ...]
    body: str
    family: "Family"
    type: Type | None
    takes_context: bool
    element_size: str  # in bytes, as C; empty for a routine that has neither a type nor a size

    @property
    def arguments(self) -> list[str]:
        return [re.findall(r"\w+", p)[-1] for p in self.parameters if p != "..."]

    def signature(self, name: str) -> str:
        gap = "" if self.returns.endswith("*") else " "
        return f"{self.returns}{gap}{name}({', '.join(self.parameters) or 'void'})"

    def forwarding(self, call: str) -> str:
        """A body that makes the call on behalf of this function's caller."""
        returns = self.returns != "void"
        statements = [
            "oriel_forward_begin(__builtin_return_address(0));",
            f"{self.returns} result = {call};" if returns else f"{call};",
            "oriel_forward_end();",
        ]
        return "\n    ".join(statements + ["return result;"] * returns)


@dataclass(frozen=True)
class Family:
    """One row of the table.

    In `returns`, `parameters` and `body`, {T} is the C type, {size} its size, {type} its code,
    {ctx} the context, and {bits} and {typed} convert a value to and from 64 bits. {ADD} names the
    atomic that adds to the type.
    """

    stem: str
    returns: str
    parameters: str
    body: str
    types: tuple[Type, ...] = ()
    sizes: tuple[tuple[str, int], ...] = ()  # the untyped forms: (stem, bytes an element)
    context: bool = False  # has shmem_ctx_ twins
    generic: bool = True  # has a C11 generic and C++ overloads, if it has types
    prefix: str = "shmem_"
    extra_types: tuple[
        Type, ...
    ] = ()  # beyond the standard's: the generic reaches them as shmemx_*

    def extensions(self) -> Iterator[Function]:
        if self.extra_types:
            yield from replace(self, types=self.extra_types, prefix="shmemx_").functions()

    def functions(self) -> Iterator[Function]:
        forms: list[tuple[str, Type | None, str]] = [
            *((f"{t.name}_{self.stem}", t, f"sizeof({t.c})") for t in self.types),
            *((stem, None, str(size)) for stem, size in self.sizes),
        ]
        for stem, element, size in forms or [(self.stem, None, "")]:
            for with_context in (False, True) if self.context else (False,):
                yield self._function(stem, element, size, with_context)

    def _function(self, stem: str, element: Type | None, size: str, context: bool) -> Function:
        c = element.c if element else "void"
        real = element is not None and element.kind == "real"
        fields = {
            "T": c,
            "size": size,
            "type": element.code if element else size,
            "ADD": "ADD_REAL" if real else "ADD",
            "ctx": "ctx" if context else "SHMEM_CTX_DEFAULT",
            "bits": f"oriel_bits_of_{c}" if real else "(uint64_t)",
            "typed": f"oriel_{c}_of_bits" if real else f"({c})",
        }
        parameters = [p.strip() for p in self.parameters.format(**fields).split(",") if p]
        return Function(
            name=self.prefix + ("ctx_" if context else "") + stem,
            returns=self.returns.format(**fields),
            parameters=tuple((["shmem_ctx_t ctx"] if context else []) + parameters),
            body=self.body.format(**fields),
            family=self,
            type=element,
            takes_context=context,
            element_size=size,
        )
