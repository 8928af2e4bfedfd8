"""A function with the wrong type would give wrong values, so such a program is refused."""

import re

import pytest

from harness import needs

pytestmark = pytest.mark.once

# As OpenSHMEM 1.4 declares them.
FUNCTIONS = {
    **dict.fromkeys(["shmem_my_pe", "shmem_n_pes", "my_pe", "num_pes"], "integer"),
    **dict.fromkeys(["shmem_swap", "shmem_cswap", "shmem_fadd", "shmem_finc"], "integer"),
    "shmem_test_lock": "integer",
    "shmemx_wtime": "real(8)",
    **dict.fromkeys(["shmem_pe_accessible", "shmem_addr_accessible"], "logical"),
    "shmem_ptr": "integer(8)",
    **{f"shmem_int4_{op}": "integer" for op in ("fetch", "swap", "fadd", "finc", "cswap")},
    **{f"shmem_int8_{op}": "integer(8)" for op in ("fetch", "swap", "fadd", "finc", "cswap")},
    **{f"shmem_real4_{op}": "real" for op in ("fetch", "swap")},
    **{f"shmem_real8_{op}": "real(8)" for op in ("fetch", "swap")},
}
CALLS = "".join(f"      print *, {name}()\n" for name in FUNCTIONS)
UNDECLARED = "      include 'shmem.fh'\n      print *, shmem_my_pe()\n      end\n"


@pytest.fixture
def oshfort(oriel, tmp_path):
    command = oriel.build / "bin" / "oshfort"
    if not command.exists():
        needs.unavailable("this build has no Fortran interface")

    def compile(text, *flags, name="my source.f"):
        (tmp_path / name).write_text(text)
        return oriel.execute(command, "-c", *flags, name, "-o", "out.o", cwd=tmp_path, stdin=text)

    return compile


def advice(result):
    assert result.status != 0, str(result)
    return {name: type for type, name in re.findall(r"Declare it as `(\S+) (\w+)`", result.stderr)}


@pytest.mark.parametrize(
    ("implicit", "are_right"),
    [
        ("", r"my_pe|num_pes|shmem_real4_.*"),
        ("implicit integer (a-z)", r"(?!shmem_(ptr|int8|real)|shmemx_wtime).*"),
        ("implicit double precision (a-z)", r"shmem_real8_.*|shmemx_wtime"),
    ],
)
def test_each_undeclared_function_is_right_or_refused(oshfort, tmp_path, implicit, are_right):
    result = oshfort(f"      {implicit}\n      include 'shmem.fh'\n{CALLS}      end\n")
    assert advice(result) == {n: t for n, t in FUNCTIONS.items() if not re.fullmatch(are_right, n)}
    assert not (tmp_path / "out.o").exists()


@pytest.mark.parametrize(
    "form",
    ["{type} {name}", "{type}, external :: {name}", "external {name}\n      {type} {name}"],
)
def test_programs_that_declare_them_build(oshfort, form):
    lines = "".join(f"      {form.format(name=n, type=t)}\n" for n, t in FUNCTIONS.items())
    assert oshfort(f"      include 'shmem.fh'\n{lines}{CALLS}      end\n").ok().stderr == ""


def test_interfaces_and_c_pointers_build(oshfort):
    text = """use iso_c_binding
    type(c_ptr), external :: shmem_ptr
    interface
      function shmem_my_pe() result(pe)
        integer pe
      end
      real(8) function shmem_swap() bind(c, name="own")
      end
    end interface
    print *, shmem_my_pe(), shmem_swap(), c_associated(shmem_ptr())
    end"""
    oshfort(text, name="modern.f90").ok()


def test_each_scope_needs_its_own_declaration(oshfort):
    text = """module m
      integer, external :: shmem_n_pes
    contains
      subroutine right
        print *, shmem_n_pes()
      end
      subroutine forgetful
        print *, shmem_my_pe()
      end
    end
    real shmem_int4_finc
    integer shmem_my_pe, shmem_int8_finc
    print *, shmem_my_pe(), shmem_int4_finc(), shmem_int8_finc()
    end"""
    result = oshfort(text, name="scopes.f90")
    assert advice(result).keys() == {"shmem_my_pe", "shmem_int4_finc"}
    assert "in forgetful, shmem_my_pe is not declared" in result.stderr
    assert "shmem_int4_finc is declared as real" in result.stderr


@pytest.mark.parametrize(
    ("name", "flags"), [("a.F", []), ("a.f", ["-pipe", "-O2", "-flto"]), ("-", ["-x", "f77"])]
)
def test_every_way_to_compile_is_checked(oriel, oshfort, tmp_path, name, flags):
    assert "shmem_my_pe" in advice(oshfort(UNDECLARED, *flags, name=name))
    oshfort("      integer shmem_my_pe\n" + UNDECLARED, *flags, name=name).ok()
    assert " main" in oriel.execute("nm", tmp_path / "out.o").ok().stdout


def test_the_compilers_own_errors_appear_once(oshfort):
    result = oshfort("      x = = 1\n      end\n")
    assert result.status != 0 and result.stderr.count("Error") == 1, str(result)
