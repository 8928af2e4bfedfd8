"""Writes a Fortran program that calls the module's generics of OpenSHMEM 1.6 with each type.

As in fortran_calls.py, names and types are spelled out, and not taken from the generator's table.
"""

import itertools

from fortran_calls import case, program_of

WORDS = ["integer(4)", "integer(8)"]
INTEGERS = ["integer(1)", "integer(2)", *WORDS]
REALS = ["real(4)", "real(8)"]
COMPLEX = ["complex", "complex(8)"]
MOVABLE = [*INTEGERS, *REALS, *COMPLEX, "logical", "character"]
SIZES = {"mem": "integer(1)", "16": "integer(2)", "32": "real(4)", "64": "real(8)"}
SIZES |= {"128": "complex(8)"}
WORLD = "SHMEM_TEAM_WORLD"

NUMBERS = itertools.count()
# Seven forms, so that a routine's ten types meet them all. "#" follows each count.
FORMS = itertools.cycle(
    [
        ("d, s", ""),
        ("d(1), s(1)", "_8"),
        ("d(1), s", ""),
        ("d, s(1)", ""),
        ("d(1), s(1)", ""),
        ("d(1:9), s(:)", ""),
        ("d, s", "_8"),
    ]
)


def varied(kind, *statements):
    buffers, suffix = next(FORMS)
    lines = (line.replace("BUFFERS", buffers).replace("#", suffix) for line in statements)
    return case(next(NUMBERS), kind, *lines)


def transfer_shapes():
    """Each routine with {} for its size, its other arguments, and what it must do."""
    for verb, peer in (("put", "left"), ("get", "right")):
        whole = f"e(1:3) = v(20 * {peer} + [1, 2, 3])"
        yield verb + "{}", "3#", whole
        yield verb + "{}_nbi", "3#", whole
        yield f"i{verb}{{}}", "2#, 3#, 3#", f"e(1:5:2) = v(20 * {peer} + [1, 4, 7])"
        yield f"ib{verb}{{}}", "3#, 4#, 2#, 2#", f"e([1, 2, 4, 5]) = v(20 * {peer} + [1, 2, 5, 6])"
    arrived = (
        "sent = sent + 2; if (shmem_signal_wait_until(flag, SHMEM_CMP_GE, sent) /= sent) stop 1"
    )
    for pattern in ("put{}_signal", "put{}_signal_nbi"):
        expected = f"{arrived}\n  e(1:3) = v(20 * left + [1, 2, 3])"
        yield pattern, "3#, flag, 2_8, SHMEM_SIGNAL_OP_ADD", expected


def transfers():
    for (pattern, counts, expected), ctx in itertools.product(transfer_shapes(), ("", "ctx, ")):
        routines = [(pattern.format(""), kind) for kind in MOVABLE]
        for size, kind in SIZES.items():
            name = "ctx_" * bool(ctx) + pattern.format(size)
            if size != "mem" or not pattern.startswith("i"):
                routines.append((name, kind))
        for name, kind in routines:
            call = f"call shmem_{name}({ctx}BUFFERS, {counts}, right); call shmem_ctx_quiet(ctx)"
            yield varied(kind, call, expected)


def single_elements():
    for kind, ctx in itertools.product(INTEGERS + REALS, ("", "ctx, ")):
        yield varied(
            kind,
            f"call shmem_p({ctx}d(2), shmem_g({ctx}s(3), right), right); call shmem_ctx_quiet(ctx)",
            "e(2) = s(3)",
        )


def atomics():
    """Each step has the operands, and what the word holds before it."""
    extended = [("fetch", "", "v(5)"), ("swap", "v(7), ", "v(5)"), ("set", "v(6), ", "v(7)")]
    standard = [("compare_swap", "v(6), v(3), ", "v(6)"), ("fetch_add", "v(4), ", "v(3)")]
    standard += [("add", "v(5), ", ""), ("fetch_and", "v(6), ", "v(12)"), ("and", "v(5), ", "")]
    standard += [("fetch_or", "v(5), ", "v(4)"), ("or", "v(3), ", ""), ("xor", "v(2), ", "")]
    standard += [("fetch_xor", "v(3), ", "v(5)"), ("fetch_inc", "", "v(6)"), ("inc", "", "")]
    for kind, ctx, nbi in itertools.product(WORDS + REALS, ("", "ctx, "), (False, True)):
        lines = ["call shmem_atomic_set(d(2), v(5), right)"]
        for stem, operands, old in extended + standard * (kind in WORDS):
            arguments = f"d(2), {operands}right"
            lines.append("call shmem_quiet(); call shmem_ctx_quiet(ctx)")
            if stem == "set" or not old:
                lines.append(f"call shmem_atomic_{stem}({ctx}{arguments})")
            elif nbi:
                lines.append(f"call shmem_atomic_{stem}_nbi({ctx}work(1), {arguments})")
                lines.append("call shmem_quiet(); call shmem_ctx_quiet(ctx)")
                lines.append(f"if (work(1) /= {old}) error stop '{stem}_nbi'")
            else:
                lines.append(
                    f"if (shmem_atomic_{stem}({ctx}{arguments}) /= {old}) error stop '{stem}'"
                )
        lines += ["call shmem_ctx_quiet(ctx)", "e(2) = v(6)" + " + 2" * (kind in WORDS)]
        yield varied(kind, *lines)
    for kind in WORDS:
        yield varied(
            kind,
            "call shmem_set(d(2), v(5), right); call shmem_fence()",
            "call shmem_add(d(2), v(3), right); call shmem_inc(d(2), right); call shmem_quiet()",
            "if (shmem_fetch(d(2), right) /= v(8) + 1) error stop 'deprecated generics'",
            "e(2) = v(8) + 1",
        )


def waits():
    """Of s(1:3), only the last is above s(2), and `skip` leaves that one out."""
    for kind, (tail, above) in itertools.product(
        WORDS, (("", "s(2)"), ("_vector", "s([2, 2, 2])"))
    ):
        lines = [
            "if (shmem_test(s(1), SHMEM_CMP_EQ, s(2)) /= 0) error stop 'test'",
            "call shmem_wait_until(s(3), SHMEM_CMP_GT, s(2))",
            f"call shmem_wait_until_all{tail}(s, 3#, skip, SHMEM_CMP_LE, {above})",
            f"if (shmem_test_all{tail}(s, 3#, skip, SHMEM_CMP_LE, {above}) /= 1) error stop 'all'",
        ]
        keyword = f"cmp=SHMEM_CMP_GT, cmp_value{'s' * bool(tail)}={above}"
        for verb in ("wait_until", "test"):
            lines += [
                f"if (shmem_{verb}_any{tail}(s, 3#, {keyword}) /= 2) error stop 'any'",
                f"if (shmem_{verb}_some{tail}(s, 3#, found, {keyword}) /= 1) error stop 'some'",
                "if (found(1) /= 2) error stop 'indices'",
            ]
        lines.append(f"if (shmem_test_any{tail}(s, 3#, skip, {keyword}) /= -1) error stop 'none'")
        yield varied(kind, *lines)


def on_team(stem, kind, arguments, *expected):
    call = f"if (shmem_{stem}({WORLD}, BUFFERS, {arguments}) /= 0) error stop '{stem}'"
    return varied(kind, call, *expected)


def collectives():
    for stem, arguments, expected in (
        ("broadcast", "2#, 1", "e(1:2) = v(21:22)"),
        ("collect", "me + 1#", "e(1:6) = v([1, 21, 22, 41, 42, 43])"),
        ("fcollect", "2#", "e(1:6) = v([1, 2, 21, 22, 41, 42])"),
        ("alltoall", "2#", "e(1:6) = v([1, 2, 21, 22, 41, 42] + 2 * me)"),
        ("alltoalls", "2#, 3#, 1#", "e(1:5:2) = v([1, 21, 41] + 3 * me)"),
    ):
        yield on_team(f"{stem}mem", "integer(1)", arguments, expected)
        for kind in INTEGERS + REALS if stem == "alltoalls" else MOVABLE:
            yield on_team(stem, kind, arguments, expected)


def reductions():
    numbers = INTEGERS + REALS + COMPLEX
    for stem, kinds, formula in (
        ("and_reduce", INTEGERS, "iand(iand({}, {}), {})"),
        ("or_reduce", INTEGERS, "ior(ior({}, {}), {})"),
        ("xor_reduce", INTEGERS, "ieor(ieor({}, {}), {})"),
        ("max_reduce", INTEGERS + REALS, "max({}, {}, {})"),
        ("min_reduce", INTEGERS + REALS, "min({}, {}, {})"),
        ("sum_reduce", numbers, "{} + {} + {}"),
        ("sum_inscan", numbers, "{} + min(me, 1) * {} + me / 2 * {}"),
        ("sum_exscan", numbers, "min(me, 1) * {} + me / 2 * {}"),
    ):
        expected = "e(1:2) = " + formula.format("v(1:2)", "v(21:22)", "v(41:42)")
        yield from (on_team(stem, kind, "2#", expected) for kind in kinds)
    for kind in numbers:
        call = f"if (shmem_prod_reduce({WORLD}, BUFFERS, 2#) /= 0) error stop 'prod'"
        small = "s(1:2) = [me + 1, me + 2]"
        yield varied(kind, small, call, "e(1:2) = [6, 24]")


def program():
    groups = (transfers, single_elements, atomics, waits, collectives, reductions)
    declarations = [
        "use shmem",
        "implicit none",
        "type(shmem_ctx_t) :: ctx",
        "integer(8), save :: flag = 0, sent = 0, found(3)",
        "integer :: skip(3) = [0, 0, 1]",
    ]
    setup = ["if (shmem_ctx_create(0, ctx) /= 0) error stop 'ctx_create'"]
    return program_of([text for group in groups for text in group()], declarations, setup)
