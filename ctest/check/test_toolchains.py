"""What a compiler's headers turn a program's calls into must be checked too.

The tests marked `new_gcc` take the prefix of conda-forge's GCC and sysroot from NEW_GCC. They run
their programs on that sysroot's glibc.
"""

import os
import re
from dataclasses import dataclass
from pathlib import Path

import pytest
from corpus_cases import CORPUS, expect_verdicts, marked_lines

from harness import needs
from harness.build import DEFAULT_FLAGS

pytestmark = pytest.mark.once

PROGRAMS = CORPUS.parent / "programs"
TWINS = PROGRAMS / "libc_twins.c"
NEW_GCC = pytest.param("new_gcc", marks=pytest.mark.new_gcc)


@dataclass
class Toolchain:
    cc: str
    cxx: str
    flags: tuple = ()


def conda_toolchain():
    if "NEW_GCC" not in os.environ:
        needs.unavailable("NEW_GCC does not name the prefix of conda-forge's GCC")
    prefix, target = Path(os.environ["NEW_GCC"]), "x86_64-conda-linux-gnu"
    glibc = prefix / target / "sysroot/lib64"
    flags = (
        f"-Wl,--dynamic-linker={glibc}/ld-linux-x86-64.so.2",
        f"-Wl,--disable-new-dtags,-rpath,{glibc}:{prefix}/lib,--allow-shlib-undefined",
        f"-L{glibc}/../usr/lib64",
        "-L/usr/lib/x86_64-linux-gnu",  # for MPI
        "-lm",
    )
    return Toolchain(f"{prefix}/bin/{target}-gcc", f"{prefix}/bin/{target}-g++", flags)


@pytest.fixture
def toolchain(oriel, request):
    if oriel.sanitize:
        pytest.skip("oshcc --check cannot be combined with a sanitizer")
    if request.param == "new_gcc":
        return conda_toolchain()
    needs.tools(request.param)
    return Toolchain(request.param, {"gcc": "g++", "clang": "clang++"}[request.param])


@pytest.fixture
def build(oriel, toolchain, tmp_path):
    def compile_and_link(source, *flags):
        command = [oriel.oshcxx if source.suffix == ".cpp" else oriel.oshcc, "--check", "-pthread"]
        compilers = {"OSHCC_CC": toolchain.cc, "OSHCC_CXX": toolchain.cxx}
        steps = [
            [*DEFAULT_FLAGS, "-c", source, "-o", "program.o"],
            ["-Werror", "program.o", *toolchain.flags, "-o", "program"],
        ]
        for step in steps:
            oriel.execute(*command, *step, *flags, env=compilers, cwd=tmp_path, timeout=300).ok()
        return tmp_path / "program"

    return compile_and_link


@pytest.mark.parametrize("toolchain", ["gcc", NEW_GCC], indirect=True)
def test_every_twin_in_the_c_library_is_wrapped(oriel, toolchain):
    wrapped = set(
        re.findall(r"--wrap=(\w+)", oriel.execute(oriel.oshcc, "--check", "-show").stdout)
    )
    libc = oriel.execute(toolchain.cc, "-print-file-name=libc.so.6").ok().stdout.strip()
    names = oriel.execute("nm", "-D", "--defined-only", libc).ok().stdout
    found = re.findall(r" (__isoc\d+_(\w+)|__(\w+)_chk)@", names)
    twins = {twin for twin, renamed, fortified in found if (renamed or fortified) in wrapped}
    assert "__isoc99_sscanf" in twins and "__memcpy_chk" in twins
    assert twins - wrapped == set()


@pytest.mark.parametrize(
    ("toolchain", "flags", "marks"),
    [
        ("gcc", "-O2 -DFORTIFY", "races"),
        ("gcc", "-O2 -Wp,-D_FORTIFY_SOURCE=2", "races constant"),
        ("clang", "-O2 -D_FORTIFY_SOURCE=2", "races constant"),
        *(
            pytest.param("new_gcc", *rest, marks=pytest.mark.new_gcc)
            for rest in [
                ("-std=gnu17", "races constant"),
                ("-std=gnu23 -DBINARY_101=5", "races constant c23"),
                ("-O2 -D_GNU_SOURCE -DBINARY_101=5 -DFORTIFY", "races c23"),
            ]
        ),
    ],
    indirect=["toolchain"],
)
def test_twins_race_like_their_routines(oriel, build, flags, marks):
    lines = [line for mark in marks.split() for line in marked_lines(TWINS, mark)]
    expect_verdicts(oriel, TWINS, build(TWINS, *flags.split()), lines=lines)


@pytest.mark.parametrize("toolchain", ["gcc", NEW_GCC], indirect=True)
def test_cxx20_primitives_order_threads(oriel, build):
    source = PROGRAMS / "cxx20_handoffs.cpp"
    expect_verdicts(oriel, source, build(source, "-std=c++20"))


@pytest.mark.parametrize("toolchain", [NEW_GCC], indirect=True)
@pytest.mark.parametrize(
    ("name", "flags"),
    [("openmp_races.c", ["-fopenmp", "-Wno-deprecated-openmp"]), ("thread_races.cpp", [])],
)
def test_older_primitives_still_order_threads(oriel, build, name, flags):
    expect_verdicts(oriel, PROGRAMS / name, build(PROGRAMS / name, *flags))


@pytest.mark.parametrize("toolchain", ["gcc"], indirect=True)
@pytest.mark.parametrize("way", [1, 2, 3], ids=["shared_ptr", "notify_at_exit", "promise_at_exit"])
def test_order_that_is_not_followed_is_named_and_is_no_race(oriel, build, way):
    result = oriel.run(build(PROGRAMS / "unfollowed_handoff.cpp", f"-DWAY={way}", "-O0"), "fixed")
    assert "constructs that the checker does not follow" in result.ok().stderr, str(result)
