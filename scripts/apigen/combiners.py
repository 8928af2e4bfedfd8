"""The reduction loops, one for each operator and machine type."""

from collections.abc import Iterator

EXPRESSIONS = {
    "and": "a[i] & b[i]",
    "or": "a[i] | b[i]",
    "xor": "a[i] ^ b[i]",
    "max": "a[i] > b[i] ? a[i] : b[i]",
    "min": "a[i] < b[i] ? a[i] : b[i]",
    "sum": "a[i] + b[i]",
    "prod": "a[i] * b[i]",
}
WIDTHS = (64, 32, 16, 8)


def loops(op: str) -> Iterator[tuple[str, str, list[str]]]:
    """Each loop's C type and expression, and the kinds of type that it serves."""
    expression = EXPRESSIONS[op]
    ordered = op in ("max", "min")
    for width in WIDTHS:
        # Unsigned arithmetic wraps, and gives the bits that signed types want too.
        unsigned = f"1U * {expression}" if op == "prod" else expression
        yield f"uint{width}_t", unsigned, ["UNSIGNED"] if ordered else ["UNSIGNED", "SIGNED"]
        if ordered:
            yield f"int{width}_t", expression, ["SIGNED"]
    if op not in ("and", "or", "xor"):
        yield from ((c, expression, ["REAL"]) for c in ("float", "double", "long double"))
        yield "oriel_quad", expression, ["QUAD"]
    if op in ("sum", "prod"):
        yield from ((f"{c} _Complex", expression, ["COMPLEX"]) for c in ("float", "double"))


def source() -> str:
    definitions, rows = [], []
    for op in EXPRESSIONS:
        rows.append(f"    case ORIEL_OP_{op.upper()}:")
        for c, expression, kinds in loops(op):
            name = f"{op}_{c.lower().removesuffix('_t').replace(' _', '_').replace(' ', '_')}"
            definitions.append(
                f"ORIEL_VECTORIZED static void {name}"
                "(void *result, const void *left, const void *right, size_t count) {\n"
                f"    {c} *out = result;\n"
                f"    const {c} *a = left, *b = right;\n"
                "#pragma omp simd\n"
                f"    for (size_t i = 0; i < count; i++) out[i] = ({c})({expression});\n"
                "}\n"
            )
            rows += [
                f"        if (type == (ORIEL_{kind} | sizeof({c}))) return {name};"
                for kind in kinds
            ]
        rows.append("        break;")
    return (
        '#include "collectives/combine.h"\n\n'
        + "\n".join(definitions)
        + "\noriel_combine_fn *oriel_combiner(enum oriel_operator reduction, oriel_type type) {\n"
        + "    switch (reduction) {\n"
        + "\n".join(rows)
        + "\n    }\n    return NULL;\n}\n"
    )
