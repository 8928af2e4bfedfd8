"""Writes one small C function for each typed routine, which programs/typed/ calls and checks.

The generator's table says only which routines exist. Their types, the order of their arguments and
what they must do are stated here and in programs/typed/, from the standard.
"""

import re

from scripts.apigen.routines import functions

C_TYPES = {
    **{name: name for name in ("float", "double", "char", "short", "int", "long")},
    **{f"u{name}": f"unsigned {name}" for name in ("char", "short", "int", "long")},
    **{f"{u}int{bits}": f"{u}int{bits}_t" for u in ("", "u") for bits in (8, 16, 32, 64)},
    "longdouble": "long double",
    "schar": "signed char",
    "longlong": "long long",
    "ulonglong": "unsigned long long",
    "size": "size_t",
    "ptrdiff": "ptrdiff_t",
    "complexf": "float _Complex",
    "complexd": "double _Complex",
}

OLD_ATOMICS = {
    "fetch": "atomic_fetch",
    "set": "atomic_set",
    "swap": "atomic_swap",
    "cswap": "atomic_compare_swap",
    "finc": "atomic_fetch_inc",
    "inc": "atomic_inc",
    "fadd": "atomic_fetch_add",
    "add": "atomic_add",
}

# An operation's pattern, its model, the field that takes its result, and its arguments.
SHAPES = (
    ("p", "transfer", "", "to value pe"),
    ("g", "transfer", "fetched", "from pe"),
    ("(put|get)(_nbi)?", "transfer", "", "to from count pe"),
    ("i(put|get)", "transfer", "", "to from to_stride from_stride blocks pe"),
    ("ib(put|get)", "transfer", "", "to from to_stride from_stride count blocks pe"),
    ("put_signal(_nbi)?", "transfer", "", "to from count signal_word signal signal_op pe"),
    ("atomic_fetch", "atomic", "fetched", "from pe"),
    ("atomic_fetch_nbi", "atomic", "", "fetch from pe"),
    ("atomic_inc", "atomic", "", "to pe"),
    ("atomic_fetch_inc", "atomic", "fetched", "to pe"),
    ("atomic_fetch_inc_nbi", "atomic", "", "fetch to pe"),
    ("atomic_(set|add|and|or|xor)", "atomic", "", "to value pe"),
    ("atomic_(swap|fetch_(add|and|or|xor))", "atomic", "fetched", "to value pe"),
    ("atomic_(swap|fetch_(add|and|or|xor))_nbi", "atomic", "", "fetch to value pe"),
    ("atomic_compare_swap", "atomic", "fetched", "to cond value pe"),
    ("atomic_compare_swap_nbi", "atomic", "", "fetch to cond value pe"),
    ("wait", "condition", "", "to value"),
    ("wait_until", "condition", "", "to cmp value"),
    ("test", "condition", "returned", "to cmp value"),
    ("wait_until_all", "condition", "", "to count status cmp value"),
    ("wait_until_all_vector", "condition", "", "to count status cmp from"),
    ("test_all|(test|wait_until)_any", "condition", "returned", "to count status cmp value"),
    (
        "(test_all|(test|wait_until)_any)_vector",
        "condition",
        "returned",
        "to count status cmp from",
    ),
    ("(test|wait_until)_some", "condition", "returned", "to count indices status cmp value"),
    ("(test|wait_until)_some_vector", "condition", "returned", "to count indices status cmp from"),
    ("broadcast", "collective", "returned", "team to from count pe"),
    ("f?collect|alltoall", "collective", "returned", "team to from count"),
    ("alltoalls", "collective", "returned", "team to from to_stride from_stride count"),
    ("[a-z]+_reduce|sum_(in|ex)scan", "collective", "returned", "team to from count"),
    ("[a-z]+_to_all", "collective", "", "to from count start log_stride size work sync"),
    ("broadcast_set", "collective", "", "to from count pe start log_stride size sync"),
    ("(f?collect|alltoall)_set", "collective", "", "to from count start log_stride size sync"),
    (
        "alltoalls_set",
        "collective",
        "",
        "to from to_stride from_stride count start log_stride size sync",
    ),
)

TYPED_FIELDS = {
    "to": "({T} *)c->to",
    "from": "({const}{T} *)c->from",
    "fetch": "({T} *)c->fetched",
    "fetched": "*({T} *)c->fetched",
    "work": "({T} *)c->work",
    "value": "*({T} *)c->value",
    "cond": "*({T} *)c->cond",
}

TYPED_NAME = re.compile(rf"shmemx?_(ctx_)?({'|'.join(C_TYPES)})_(\w+)")
SIZED_NAME = re.compile(r"shmem_(ctx_)?([a-z]+?)(mem|\d+)(\w*)")


def kind(c_type):
    if "omplex" in c_type:
        return "COMPLEX"
    if re.search("float|double", c_type):
        return "REAL"
    return f"({c_type})-1 < ({c_type})1 ? SIGNED : UNSIGNED"


def typed_forms(binding, name, stem, c_type):
    """The ways to call a typed routine in a binding: (callee, element type, source's qualifier)."""
    if binding == "pshmem" and name.startswith("shmemx_"):
        return
    if binding in ("shmem", "pshmem"):
        yield binding + name.removeprefix("shmem"), c_type, "const "
        return
    has_generic = stem != "wait" and not stem.endswith("_to_all")
    if has_generic:
        yield f"shmem_{stem}", c_type, "const "
    if stem in ("g", "atomic_fetch", "fetch"):  # the source's type makes the choice
        yield f"shmem_{stem}", c_type, ""
    if binding == "overloads" and "_Complex" in c_type:
        standard = f"std::complex<{c_type.split()[0]}>"
        yield from ((name, c_type, "const "), (name, standard, "const "))
        if has_generic:
            yield f"shmem_{stem}", standard, "const "


def calls(binding):
    """(callee, operation, has a context, element type, source's qualifier, struct type)"""
    for name in (function.name for function in functions()):
        if match := TYPED_NAME.fullmatch(name):
            context, type_name, stem = match.groups()
            for callee, c_type, const in typed_forms(binding, name, stem, C_TYPES[type_name]):
                described = f"sizeof({c_type}), {kind(c_type)}"
                yield callee, OLD_ATOMICS.get(stem, stem), bool(context), c_type, const, described
        elif (match := SIZED_NAME.fullmatch(name)) and binding in ("shmem", "pshmem"):
            context, verb, bits, rest = match.groups()
            on_set = bits != "mem" and not verb.endswith(("put", "get"))
            operation = verb + ("_set" if on_set else rest)
            described = f"{1 if bits == 'mem' else int(bits) // 8}, BYTES"
            callee = binding + name.removeprefix("shmem")
            yield callee, operation, bool(context), "void", "const ", described


def source(binding):
    """`binding` is "shmem", "pshmem", "generics" (C11) or "overloads" (C++)."""
    headers = {"pshmem": "#include <pshmem.h>\n", "overloads": "#include <complex>\n"}
    text, rows = [headers.get(binding, "") + '#include "typed.h"'], []
    for number, (callee, operation, context, c_type, const, described) in enumerate(calls(binding)):
        ((model, result, fields),) = (s[1:] for s in SHAPES if re.fullmatch(s[0], operation))
        result, *arguments = (
            field and TYPED_FIELDS.get(field, f"c->{field}").format(T=c_type, const=const)
            for field in [result, *["ctx"] * context, *fields.split()]
        )
        statement = f"{result and result + ' = '}{callee}({', '.join(arguments)});"
        text.append(f"static void call{number}(struct call *c) {{ {statement} }}")
        rows.append(
            f'{{"{callee} on {c_type}", "{operation}", call{number}, &{model}_model, '
            f"{{{described}}}, {int(context)}}},"
        )
    text += ["const struct routine routines[] = {", *rows, "};"]
    return "\n".join([*text, f"const int routine_count = {len(rows)};\n"])
