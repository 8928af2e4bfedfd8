"""The debugging page's recipes, run as they are written there."""

import json
import os
import re
import shutil

import pytest
from corpus_cases import case

from harness import needs
from harness.build import ROOT

RIGHT = ROOT / "examples" / "tutorial" / "02_put_get.c"
RACY = ROOT / "examples" / "tutorial" / "10_bug_hunt.c"
OVERRUNS = """#include <shmem.h>
#include <stdlib.h>
int main(int argc, char **argv) {
    shmem_init();
    volatile char *block = malloc(8);
    block[argc > 1 ? 8 : 7] = argv[0][0];
    shmem_finalize();
}
"""


def follow(oriel, words, folder, arguments=""):
    """Runs the one shell block that has these words."""
    if oriel.sanitize:
        pytest.skip("the recipes are for a plain build")
    page = (ROOT / "docs" / "debugging.md").read_text()
    (recipe,) = (b for b in re.findall(r"^```sh\n(.*?)^```", page, re.M | re.S) if words in b)
    path = f"{oriel.build / 'bin'}:{os.environ['PATH']}"
    script = f"{recipe.rstrip()} {arguments}"
    return oriel.execute("sh", "-c", script, cwd=folder, env={"PATH": path}, timeout=120)


@pytest.mark.once
@pytest.mark.parametrize("source", [RIGHT, RACY], ids=["right", "racy"])
def test_ci_job(oriel, tmp_path, source):
    (tmp_path / "src").mkdir()
    shutil.copy(source, tmp_path / "src")
    result = follow(oriel, "oriel.sarif", tmp_path)
    results = json.loads((tmp_path / "oriel.sarif").read_text())["runs"][0]["results"]
    assert (result.status != 0) == bool(results) == (source == RACY), str(result)


def test_gdb_stops_at_a_finding(oriel, tmp_path):
    needs.tools("gdb")
    wrong = case("mismatch_malloc_size")
    shutil.copy(wrong.compile(oriel), tmp_path / "program")
    result = follow(oriel, "breakpoint pending", tmp_path)
    assert re.search(rf"^#\d+ .* at \S*{wrong.source.name}:", result.stdout, re.M), str(result)


@pytest.mark.once
def test_gdb_shows_one_pes_crash(oriel, tmp_path):
    needs.tools("gdb")
    (tmp_path / "program.c").write_text(
        "#include <shmem.h>\n"
        "int main(void) { shmem_init(); if (shmem_my_pe() == 1) "
        "__builtin_trap(); shmem_finalize(); }"
    )
    oriel.execute(oriel.oshcc, "-g", "program.c", "-o", "program", cwd=tmp_path).ok()
    result = follow(oriel, ": -np 1 gdb", tmp_path)
    assert re.search(r"^#0 .*main .*program\.c:2", result.stdout, re.M), str(result)


@pytest.mark.once
@pytest.mark.parametrize("tool", ["valgrind", "-fsanitize"])
def test_memory_tool_finds_a_private_overrun(oriel, tmp_path, tool):
    needs.tools("valgrind")
    (tmp_path / "program.c").write_text(OVERRUNS)
    oriel.execute(oriel.oshcc, "-g", "program.c", "-o", "program", cwd=tmp_path).ok()
    result = follow(oriel, tool, tmp_path, "wrong")
    assert result.status != 0 and "program.c:6" in result.stderr, str(result)


@pytest.mark.once
def test_cmake_target_instruments(oriel, tmp_path):
    if oriel.sanitize:
        pytest.skip("oshcc --check cannot be combined with a sanitizer")
    prefix, build = tmp_path / "my oriel", tmp_path / "build"
    oriel.execute("cmake", "--install", oriel.build, "--prefix", prefix).ok()
    (tmp_path / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.21)\nproject(Checked C)\n"
        "find_package(Oriel REQUIRED COMPONENTS check)\n"
        f'add_executable(racy "{RACY}")\ntarget_link_libraries(racy PRIVATE Oriel::check)\n'
    )
    oriel.execute("cmake", "-S", tmp_path, "-B", build, f"-DCMAKE_PREFIX_PATH={prefix}").ok()
    oriel.execute("cmake", "--build", build).ok()
    result = oriel.run(build / "racy")
    assert re.search(rf"with a load at \S*{RACY.name}:\d+", result.stderr), str(result)
