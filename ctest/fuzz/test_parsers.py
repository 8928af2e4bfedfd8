"""Fuzzes Oriel's own parsers with libFuzzer. A run is seeded, unless --fuzz gives it a time."""

import re
import shutil
from pathlib import Path

import pytest

from harness import needs
from harness.build import ROOT
from harness.programs import compile_cached

pytestmark = pytest.mark.once

RUNS = 2000
# Clang 14's AddressSanitizer can crash at start-up in a position-independent program.
FLAGS = (
    *("-g", "-O1", "-Wall", "-Wextra", "-Werror", "-D_GNU_SOURCE", "-no-pie"),
    *("-fsanitize=fuzzer,address,undefined", "-fno-sanitize-recover=all"),
    *(f"-I{ROOT}", f"-I{ROOT / 'src'}"),
)
SOURCES = {
    "settings": ["src/base/settings.c", "src/base/parse.c"],
    "workarounds": ["mpi-backend/workarounds/table.c", "src/base/parse.c"],
    "suppressions": [
        "src/tools/check/report/suppression_file.c",
        "src/tools/check/report/finding.c",
        "src/tools/common/text.c",
    ],
}


def documented(page):
    return re.findall(r"^\| `([\w-]+)`", (ROOT / "docs" / page).read_text(), re.MULTILINE)


def seeds(parser):
    if parser == "settings":
        values = ["1", "off", "1.5 GiB", "18446744073709551615", "8388607.99999999999t"]
        names = [*documented("settings.md"), "SMA_SYMMETRIC_SIZE", "SHMEM_SYMMETRIC_HEAP_SIZE"]
        return [f"{name}={value}".encode() for name in names for value in values]
    if parser == "workarounds":
        names = documented("mpi-workarounds.md")
        too_long = f"{names[0]}{'_' * 80}x"
        return [f"{name}=on, {names[1]} = no,".encode() for name in [*names, too_long]]
    text = "# é\r\nrace:^a*b$\nrace_top: c[1]?\\ # d\rmutex:e\n\nuse-after-free:f::g"
    return [text.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "latin-1")]


@pytest.fixture
def clang(oriel):
    needs.tools("clang")
    runtime = Path(oriel.execute("clang", "--print-runtime-dir").ok().stdout.strip())
    if not list(runtime.glob("libclang_rt.fuzzer*")):
        needs.unavailable("libFuzzer is not installed (Debian 12: libclang-rt-14-dev)")
    return Path(shutil.which("clang"))


@pytest.mark.parametrize("parser", SOURCES)
def test_parser_keeps_its_promises_on_any_input(oriel, clang, parser, tmp_path, request):
    flags = [*FLAGS, *(str(ROOT / source) for source in SOURCES[parser])]
    target = Path(__file__).parent / "programs" / f"{parser}.c"
    program = compile_cached(clang, target, flags, oriel.build / "test-programs")
    corpus = tmp_path / "corpus"
    corpus.mkdir()
    for number, seed in enumerate(seeds(parser)):
        (corpus / str(number)).write_bytes(seed)
    seconds = request.config.getoption("--fuzz")
    length = [f"-max_total_time={seconds}"] if seconds else ["-seed=1", f"-runs={RUNS}"]
    command = [program, *length, "-max_len=256", "-len_control=0", corpus]
    # An input that fails is left in tmp_path; give it to the program to see the failure again.
    result = oriel.execute(*command, cwd=tmp_path, timeout=300 + seconds).ok()
    assert int(re.search(r"^Done (\d+) runs", result.stderr, re.MULTILINE)[1]) >= RUNS
