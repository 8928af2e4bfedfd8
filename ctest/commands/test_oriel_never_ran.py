"""A checked, reordered or profiled job passes only if it ran on Oriel."""

import signal
import sys

import pytest

from harness import hosts, needs

MESSAGE = "oshrun: Oriel never ran"


@pytest.fixture(scope="module")
def ring(oriel):
    return oriel.compile("ctest/commands/programs/ring.c")


@pytest.fixture
def run(oriel, tmp_path):
    def job(*words, env=None):
        env = {"TMPDIR": tmp_path, **(env or {})}
        result = oriel.execute(oriel.oshrun, *words, cwd=tmp_path, env=env)
        return result

    return job


def assert_refused(result):
    assert result.status == 1 and result.stderr.count(MESSAGE) == 1, str(result)


@pytest.mark.parametrize(
    "options",
    ["--check", "--strict", "--report r", "--chaos", "--chaos=0", "--chaos-runs 2", "--profile p"],
)
def test_a_tool_fails_a_program_without_oriel(run, options):
    assert_refused(run("-np", 2, *options.split(), "true"))


@pytest.mark.once
def test_settings_count_as_the_options_do(run):
    assert_refused(run("-np", 1, "true", env={"ORIEL_CHECK": "Yes"}))
    assert_refused(run("-np", 1, "-x", "ORIEL_CHECK=on", "true"))
    run("-np", 1, "--chaos=OFF", "true", env={"ORIEL_CHECK": " 0 "}).ok()


@pytest.mark.sanitize
def test_a_tool_fails_a_program_that_starts_another_library(oriel, run):
    program = oriel.compile("ctest/commands/programs/other_library.c")
    assert_refused(run("-np", 2, "--strict", "--tag-output", program))


def test_no_file_is_left_behind(run, ring, tmp_path):
    run("-np", 2, "--check", ring).ok()
    assert_refused(run("-np", 2, "--check", "true"))
    assert not list(tmp_path.glob("oriel-start-*"))


def test_a_global_exit_straight_after_the_start_passes(oriel, run):
    run("-np", 2, "--chaos=1", oriel.compile("ctest/commands/programs/exit_at_once.c")).ok()


def test_output_may_go_to_the_launchers_files(oriel, run, ring):
    option = "--output-filename" if oriel.mpi == "openmpi" else "-errfile-pattern"
    run("-np", 2, "--check", option, "errors", ring).ok()
    assert_refused(run("-np", 2, "--check", option, "errors", "true"))


def test_the_status_and_the_signal_of_a_failure_are_kept(run):
    assert run("-np", 1, "--check", "sh", "-c", "exit 7").status == 7
    killed = ["-np", 1, "sh", "-c", f"kill -{signal.SIGUSR1.value} $$"]
    assert run("--check", *killed).status == run(*killed).status != 0


CALLERS = {
    "script": ["sh", "-c", 'cd / && "$0" >/dev/null 2>&1; true'],
    "gdb": ["gdb", "-batch", "-nx", "-readnever", "-return-child-result", "-ex", "run"],
    "python": [sys.executable, "-c", "import os, sys; sys.exit(os.system(sys.argv[1]) != 0)"],
}


@pytest.mark.parametrize("caller", CALLERS)
def test_oriel_may_run_under_another_program(run, ring, caller):
    needs.tools(CALLERS[caller][0])
    run("-np", 2, "--check", *CALLERS[caller], ring).ok()


def test_the_programs_may_come_from_the_launchers_own_file(oriel, run, ring, tmp_path):
    option = "--app" if oriel.mpi == "openmpi" else "-configfile"
    (tmp_path / "parts").write_text(f"-n 1 {ring}\n")
    assert run("--check", option, "parts").ok().stdout == "ring of 1\n"
    (tmp_path / "parts").write_text("-n 1 true\n")
    assert_refused(run("--check", option, "parts"))


@pytest.mark.hosts
def test_the_hosts_need_share_no_files(oriel, ring):
    """Each test host has its own /dev/shm, so only oshrun's host has this TMPDIR."""
    script = 'mkdir /dev/shm/private && TMPDIR=/dev/shm/private "$@"'
    job = [*hosts.command(2), "sh", "-c", script, "sh", oriel.oshrun, "-H", "node2:2", "--chaos=1"]
    assert oriel.execute(*job, ring).ok().stdout == "ring of 2\n"
    assert_refused(oriel.execute(*job, "true"))
