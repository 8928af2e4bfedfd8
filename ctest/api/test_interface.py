"""The names that the library exports and its headers declare."""

import re
from pathlib import Path

import api_programs
import pytest
from api_programs import PROGRAMS, program
from scripts.apigen.render import files

from harness import needs

pytestmark = pytest.mark.once

STANDARD = set(Path(__file__).with_name("standard_names.txt").read_text().split())
HANDLES = {f"SHMEM_TEAM_{name}" for name in ("INVALID", "WORLD", "SHARED")}
HANDLES |= {"SHMEM_CTX_INVALID", "SHMEM_CTX_DEFAULT"}


def symbols(oriel, binary, *options):
    """Each symbol's type and address, by its name."""
    lines = oriel.execute("nm", "--portability", *options, binary).ok().stdout.splitlines()
    return {words[0].partition("@")[0]: words[1:3] for words in map(str.split, lines)}


@pytest.fixture(scope="module")
def exports(oriel):
    return symbols(oriel, oriel.build / "lib" / "liboriel.so", "--dynamic", "--defined-only")


def test_the_library_exports_the_1788_routines_of_the_standard(exports):
    assert len([name for name in exports if not re.match("p|shmemx_|SHMEM_", name)]) == 1788


def test_the_library_exports_the_standard_and_its_extensions_alone(exports):
    others = {name for name in exports if not re.match("p?shmemx_", name)}
    assert others == STANDARD | {f"p{name}" for name in STANDARD} | HANDLES


def test_each_routine_is_a_weak_alias_of_its_twin(exports):
    for name in STANDARD:
        assert exports[name] == ["W", exports[f"p{name}"][1]], name


def test_the_tests_call_every_exported_routine(oriel, exports):
    programs = [api_programs.typed_table(oriel, "shmem"), api_programs.suite(oriel)]
    programs.append(program(oriel, "life_cycle"))
    called = {name for each in programs for name in symbols(oriel, each, "--undefined-only")}
    assert (exports.keys() & STANDARD) - called == set()


@pytest.mark.parametrize("flags", [(), ("-static-liboriel",)], ids=["shared", "static"])
def test_a_program_can_override_routines(oriel, flags):
    if flags and not (oriel.build / "lib" / "liboriel.a").exists():
        pytest.skip("this build has no static library")
    oriel.run(program(oriel, "overriding", *flags), path="mpi").ok()


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
@pytest.mark.parametrize("dialect", ["c99", "c11", "c++98", "c++17"])
def test_headers_compile_alone(oriel, compiler, dialect):
    needs.tools(compiler)
    language = "c++" if "++" in dialect else "c"
    strict = ["-Wall", "-Wextra", "-Werror", *["-Wpedantic"] * (dialect != "c++98")]
    headers = ["shmem.h", "mpp/shmem.h", "mpp/shmemx.h", "mpp/pshmem.h"]
    for header in headers if dialect == "c11" else headers[2:]:
        oriel.execute(
            *(compiler, "-x", language, f"-std={dialect}", *strict, "-S", "-o", "-"),
            *(f"-I{oriel.root / 'include'}", f"-DHEADER=<{header}>", PROGRAMS / "headers.c"),
        ).ok()


def test_every_header_is_under_mpp_too(oriel):
    include = oriel.root / "include"
    assert {h.name for h in include.glob("*.h")} == {h.name for h in include.glob("mpp/*.h")}


def test_generated_files_are_fresh(oriel):
    stale = [name for name, text in files().items() if (oriel.root / name).read_text() != text]
    assert not stale, "run python3 -m scripts.apigen"


def test_only_the_backend_includes_mpi_h(oriel):
    folders = ("include", "src", "contexts", "mpi-backend")
    sources = (file for name in folders for file in (oriel.root / name).rglob("*.[ch]"))
    users = [file for file in sources if re.search(r"#\s*include\s*.mpi\.h", file.read_text())]
    assert {file.relative_to(oriel.root).parts[0] for file in users} == {"mpi-backend"}
