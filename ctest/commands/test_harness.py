"""The harness itself: if its checks could not fail, no other test would mean anything."""

import importlib.util
import os
import sys
import time

import pytest

from harness import hosts, needs, quick


@pytest.mark.once
@pytest.mark.parametrize(
    ("case", "message"),
    [
        (1, "expected calls > 1"),
        (2, "got 18446744073709551615, not 18446744073709551614"),
        (3, "expected argv[0] == NULL"),
        (4, "got 4294967295, not -1"),
        (5, "got 1+2i, not 1+0i"),
    ],
)
def test_a_wrong_value_fails_with_both_values(oriel, case, message):
    program = oriel.compile("ctest/commands/programs/expectations.c")
    oriel.execute(program, 0).ok()
    result = oriel.execute(program, case)
    assert result.status == 1 and "expectations.c:" in result.stderr and message in result.stderr


@pytest.mark.once
def test_a_cached_program_is_rebuilt_when_a_header_changes(oriel, tmp_path):
    source, header = tmp_path / "my main.c", tmp_path / "my status.h"
    source.write_text('#include "my status.h"\nint main(void) { return STATUS; }\n')
    header.write_text("#define STATUS 3\n")
    built = oriel.compile(source).stat().st_mtime_ns
    assert oriel.compile(source).stat().st_mtime_ns == built
    header.write_text("#define STATUS 4\n")
    assert oriel.execute(oriel.compile(source)).status == 4


@pytest.mark.once
def test_a_time_out_shows_the_output_and_ends_every_process(oriel, tmp_path):
    beat = tmp_path / "beat"
    stubborn = 'trap "" TERM; echo $((6 * 7)); while :; do echo >>"$0"; sleep 0.02; done'
    with pytest.raises(pytest.fail.Exception, match=r"(?s)no end after.*stdout\n42"):
        oriel.execute("sh", "-c", 'setsid sh -c "$0" "$1" & wait', stubborn, beat, timeout=1)
    time.sleep(0.05)
    beats = beat.read_text()
    time.sleep(0.1)
    assert beat.read_text() == beats


@pytest.mark.once
def test_terminating_the_tests_ends_the_running_job(oriel, tmp_path):
    with pytest.raises(KeyboardInterrupt):
        oriel.execute(
            "sh", "-c", "echo $$ >pid; sleep 0.2; kill $PPID; exec sleep 60", cwd=tmp_path
        )
    with pytest.raises(ProcessLookupError):
        os.kill(int((tmp_path / "pid").read_text()), 0)


@pytest.mark.once
def test_pes_are_spread_in_proportion():
    assert [hosts.spread(pes, (2, 2)) for pes in (1, 2, 3, 8)] == [(1,), (1, 1), (2, 1), (4, 4)]
    assert [hosts.spread(pes, (3, 1)) for pes in (2, 4, 8)] == [(1, 1), (3, 1), (6, 2)]


@pytest.mark.once
@pytest.mark.hosts
def test_a_delayed_round_trip_crosses_four_filters(oriel):
    program = oriel.compile("ctest/commands/programs/round_trip.c")
    assert float(oriel.run(program, hosts=(1, 1), delay="3+1").ok().stdout) > 4 * (3 - 1) * 0.5


@pytest.mark.sanitize
def test_the_sanitized_build_finds_leaks(oriel):
    if "address" not in oriel.sanitize:
        pytest.skip("needs the build with AddressSanitizer")
    result = oriel.run(oriel.compile("ctest/commands/programs/leak.c"), path="mpi")
    assert result.status != 0 and "Direct leak of 4321 byte(s)" in result.stderr, str(result)


@pytest.mark.once
def test_the_quick_tests_exist_and_touch_every_area(oriel):
    def collect(*options):
        command = (sys.executable, "-m", "pytest", "--collect-only", "-q", "ctest", *options)
        lines = oriel.execute(*command, cwd=oriel.root, timeout=300).ok().stdout.splitlines()
        return [line for line in lines if line.startswith("ctest/")]

    def areas(tests):
        return {test.split("/")[1] for test in tests}

    every, chosen = collect(), collect("--quick")
    assert areas(chosen) == areas(every) and len(chosen) < len(every) / 5
    assert [p for p in quick.patterns() if not any(quick.matches(p, t) for t in chosen)] == []


# Each test leaves a mark while it runs, and counts the others' marks.
SIDE_BY_SIDE = """
import time
from pathlib import Path
import pytest

HERE = Path(__file__).parent

def company(name):
    (HERE / f"running-{name}").touch()
    seen = 0
    for _ in range(20):
        time.sleep(0.01)
        seen += len(list(HERE.glob("running-*"))) - 1
    (HERE / f"running-{name}").unlink()
    return seen

@pytest.mark.parametrize("n", [0, pytest.param(1, marks=pytest.mark.alone), *range(2, 8)])
def test(n, worker_id):
    (HERE / f"worker-{worker_id}").touch()
    assert company(n) == 0 or n != 1
"""


@pytest.mark.once
def test_side_by_side_a_test_marked_alone_has_no_company(oriel, tmp_path):
    if not importlib.util.find_spec("xdist"):
        needs.unavailable("pytest-xdist is not installed")
    (tmp_path / "test_company.py").write_text(SIDE_BY_SIDE)
    command = (sys.executable, "-m", "pytest", "-p", "conftest", "-n", 2, tmp_path)
    env = {"PYTHONPATH": oriel.root / "ctest"}
    result = oriel.execute(*command, env=env, cwd=tmp_path, timeout=120).ok()
    assert "8 passed" in result.stdout and len(list(tmp_path.glob("worker-*"))) == 2, result
