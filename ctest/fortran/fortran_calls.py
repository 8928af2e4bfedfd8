"""Writes a Fortran program that calls each typed or sized routine on 3 PEs, and checks its effect.

Names and types are spelled out from the standard, not taken from the generator's table.
"""

SIZED = {"4": "integer(4)", "8": "real(8)", "32": "real(4)", "64": "integer(8)"}
DEFAULT = {
    "integer": "integer",
    "logical": "logical",
    "real": "real",
    "double": "double precision",
    "complex": "complex",
    "character": "character",
}
INTEGERS = {"int4": "integer(4)", "int8": "integer(8)"}
REALS = {"real4": "real(4)", "real8": "real(8)"}
ALL = "0, 0, 3, psync"


def value(kind, number):
    """An element that stands for `number`. `v(0)` is the filler."""
    return {
        "logical": f"{number} > 0",
        "character": f"achar({number})",
        "complex": f"cmplx({number}, -{number})",
        "complex(8)": f"cmplx({number}, -{number}, 8)",
        "integer(1)": f"int({number}, 1)",
        "integer(8)": f"{number} * 4294967297_8",
    }.get(kind, number)


def case(name, kind, *statements):
    """`s` holds v(20 * me + 1) and onwards, `d` holds v(0), and `e` is what `d` must become."""
    same = ".eqv." if kind == "logical" else "=="
    body = "\n  ".join(statements)
    return f"""
subroutine test_{name}()
  {kind}, save :: s(16), d(16), work(16)
  {kind} :: e(16), v(0:60)
  do i = 0, 60
    v(i) = {value(kind, "i")}
  end do
  s = v(20 * me + 1:20 * me + 16); d = v(0); e = v(0)
  call shmem_barrier_all()
  {body}
  call shmem_barrier_all()
  if (.not. all(d {same} e)) error stop '{name}'
end subroutine
"""


def transfers():
    for verb, peer in (("put", "left"), ("get", "right")):
        for lead, tail in (("", ""), ("", "_nbi"), ("i", "")):
            sizes = {**SIZED, "128": "complex(8)", "mem": "integer(1)"}
            forms = {f"{lead}{verb}{size}{tail}": kind for size, kind in sizes.items()}
            forms |= {f"{name}_{lead}{verb}{tail}": kind for name, kind in DEFAULT.items()}
            if not lead + tail:
                forms[verb] = "integer(8)"
            for stem, kind in forms.items():
                if not lead:
                    expected = f"e(1:3) = v(20 * {peer} + 1:20 * {peer} + 3)"
                    yield case(stem, kind, f"call shmem_{stem}(d, s, 3, right)", expected)
                elif kind not in ("character", "integer(1)"):
                    expected = f"e(1:5:2) = v(20 * {peer} + 1:20 * {peer} + 7:3)"
                    yield case(stem, kind, f"call shmem_{stem}(d, s, 2, 3, 3, right)", expected)


def atomics():
    for name, kind in (INTEGERS | REALS).items():
        steps = [
            f"call shmem_{name}_set(d(2), v(5), right); call shmem_fence()",
            f"if (shmem_{name}_swap(d(2), v(7), right) /= v(5)) error stop '{name}_swap'",
            f"if (shmem_{name}_fetch(d(2), right) /= v(7)) error stop '{name}_fetch'",
            "e(2) = v(7)",
        ]
        if name in INTEGERS:
            steps += [
                f"if (shmem_{name}_cswap(d(2), v(1), v(2), right) /= v(7)) error stop 'cswap 1'",
                f"if (shmem_{name}_cswap(d(2), v(7), v(3), right) /= v(7)) error stop 'cswap 2'",
                f"if (shmem_{name}_fadd(d(2), v(4), right) /= v(3)) error stop '{name}_fadd'",
                f"if (shmem_{name}_finc(d(2), right) /= v(7)) error stop '{name}_finc'",
                f"call shmem_{name}_add(d(2), -v(9), right); call shmem_{name}_inc(d(2), right)",
                "e(2) = 2 - v(2)",
            ]
        yield case(f"{name}_atomics", kind, *steps)
    yield case(
        "untyped_atomics",
        "integer",
        "if (shmem_swap(d(2), 9, right) /= 0) error stop 'swap'",
        "if (shmem_cswap(d(2), 9, 4, right) /= 9) error stop 'cswap'",
        "if (shmem_fadd(d(2), 3, right) /= 4) error stop 'fadd'",
        "if (shmem_finc(d(2), right) /= 7) error stop 'finc'",
        "e(2) = 8",
    )
    for lead, name in (("int4_", "int4"), ("int8_", "int8"), ("", "int4")):
        yield case(
            f"{lead}waits",
            INTEGERS[name],
            f"call shmem_{name}_set(d(1), v(1), right); call shmem_{lead}wait(d(1), v(0))",
            "if (d(1) /= v(1)) error stop 'wait'",
            f"call shmem_{name}_set(d(2), -v(2), right)",
            f"call shmem_{lead}wait_until(d(2), SHMEM_CMP_LT, -v(1))",
            "if (d(2) /= -v(2)) error stop 'wait_until'",
            "e(1:2) = [v(1), -v(2)]",
        )


def collectives():
    for size, kind in SIZED.items():
        for stem, arguments, expected in (
            ("broadcast", "2, 1", "if (me /= 1) e(1:2) = v(21:22)"),
            ("collect", "me + 1", "e(1:6) = v([1, 21, 22, 41, 42, 43])"),
            ("fcollect", "2", "e(1:6) = v([1, 2, 21, 22, 41, 42])"),
            ("alltoall", "2", "e(1:6) = v([1, 2, 21, 22, 41, 42] + 2 * me)"),
            ("alltoalls", "2, 3, 1", "e(1:5:2) = v([1, 21, 41] + 3 * me)"),
        ):
            if size in ("32", "64") or not stem.startswith("alltoall"):
                call = f"call shmem_{stem}{size}(d, s, {arguments}, {ALL})"
                yield case(stem + size, kind, call, expected)


def reductions():
    integers = {"int2": "integer(2)"} | INTEGERS
    ordered = integers | REALS | {"real16": "real(16)"}
    numbers = ordered | {"comp4": "complex", "comp8": "complex(8)"}
    for op, formula, kinds in (
        ("and", "iand(iand({}, {}), {})", integers),
        ("or", "ior(ior({}, {}), {})", integers),
        ("xor", "ieor(ieor({}, {}), {})", integers),
        ("max", "max({}, {}, {})", ordered),
        ("min", "min({}, {}, {})", ordered),
        ("sum", "{} + {} + {}", numbers),
        ("prod", "{} * {} * {}", numbers),
    ):
        for name, kind in kinds.items():
            stem = f"{name}_{op}_to_all"
            # One bit that only a true REAL*16 keeps; and products that do not overflow.
            first = {
                "real16_sum_to_all": "v = v + 2.0_16**(-100); s = s + 2.0_16**(-100)",
                "int8_prod_to_all": "v = iand(v, 63_8) * 100; s = iand(s, 63_8) * 100",
            }.get(stem, "")
            call = f"call shmem_{stem}(d, s, 5, 0, 0, 3, work, psync)"
            expected = "e(1:5) = " + formula.format("v(1:5)", "v(21:25)", "v(41:45)")
            yield case(stem, kind, first, call, expected)
    for name in ("real8", "comp4", "comp8"):
        parts = [f"transfer(v({first}:{first + 4}), [0])" for first in (1, 21, 41)]
        expected = "e(1:5) = transfer(ieor(ieor({}, {}), {}), e)".format(*parts)
        call = f"call shmem_{name}_xor_to_all(d, s, 5, 0, 0, 3, work, psync)"
        yield case(f"{name}_xor_to_all", numbers[name], call, expected)


def program(with_module=False):
    cases = [*transfers(), *atomics(), *collectives(), *reductions()]
    functions = [
        f"{kind}, external :: shmem_{name}_{stem}"
        for name, kind in (INTEGERS | REALS).items()
        for stem in ["swap", "fetch", *["cswap", "fadd", "finc"] * (name in INTEGERS)]
    ]
    untyped = "integer, external :: shmem_my_pe, shmem_swap, shmem_cswap, shmem_fadd, shmem_finc"
    with_header = ["implicit none", "include 'shmem.fh'", untyped, *functions]
    return program_of(cases, ["use shmem", "implicit none"] if with_module else with_header)


def program_of(cases, declarations, setup=()):
    lines = [
        "program typed",
        *declarations,
        "integer, save :: psync(SHMEM_SYNC_SIZE) = SHMEM_SYNC_VALUE",
        "integer :: me, left, right, i",
        "call shmem_init()",
        "me = shmem_my_pe(); left = mod(me + 2, 3); right = mod(me + 1, 3)",
        *setup,
        *(f"call {text.split()[1]}" for text in cases),
        "if (me == 0) print '(a)', 'done'",
        "call shmem_finalize()",
        "contains",
        *cases,
        "end program",
    ]
    return "\n".join(lines) + "\n"
