"""The harness itself: if its checks could not fail, no other test would mean anything."""

import os
import time

import pytest

from harness import hosts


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
