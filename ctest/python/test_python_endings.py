"""How a job ends when one PE's Python program does."""

import sys

import pytest

STARTED = ["PE 0 started", "PE 1 started"]
TRACEBACK = ['endings.py", line ', "ValueError: bad input\n", "oriel: PE 1: python: an uncaught"]


def assert_ends_job(result, status, messages):
    assert result.status == status, result
    assert sorted(result.stdout.splitlines()) == STARTED, result
    for message in messages:
        assert message in result.stderr, result


@pytest.mark.parametrize("hosts", [None, pytest.param((1, 1), marks=pytest.mark.hosts)], ids=str)
@pytest.mark.parametrize(
    "how, others, status, messages",
    [("raise", "barrier", 1, TRACEBACK), ("3", "wait", 3, [])],
    ids=["exception", "exit"],
)
def test_one_pe_ends_the_job(run_python, how, others, status, messages, hosts):
    assert_ends_job(run_python("endings.py", how, others, hosts=hosts), status, messages)


@pytest.mark.once
@pytest.mark.parametrize(
    "how, others, status, messages",
    [
        ("raise", "wait", 1, TRACEBACK),
        ("raise", "reduce", 1, TRACEBACK),
        ("raise_beside_thread", "barrier", 1, TRACEBACK),
        ("raise_with_handlers", "barrier", 1, ["own hook: bad input\n"]),
        ("interrupt", "barrier", 130, ["KeyboardInterrupt\n"]),
        ("interrupt_in_wait", "wait", 130, ["in interrupt_and_wait\n", "has not returned"]),
        ("3", "barrier", 3, []),
        ("no input", "barrier", 1, ["no input\n"]),
        ("bad_call", "barrier", 1, ["pe is 7"]),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_no_other_pe_goes_on_and_no_output_is_lost(run_python, how, others, status, messages):
    assert_ends_job(run_python("endings.py", how, others), status, messages)


@pytest.mark.once
def test_the_checker_leaves_an_exception_as_the_only_report(run_python):
    result = run_python("endings.py", "raise", "barrier", options=["--check"])
    assert_ends_job(result, 1, TRACEBACK)
    assert "mismatch" not in result.stderr, result


@pytest.mark.once
@pytest.mark.parametrize("how", ["0", "print_error"])
@pytest.mark.parametrize("options", [[], ["--check"]], ids=["plain", "checked"])
def test_a_pe_that_ends_well_still_frees_and_finalizes_with_the_others(run_python, how, options):
    result = run_python("endings.py", how, "nothing", options=options).ok()
    assert "PE 0 went on\n" in result.stdout


@pytest.mark.once
def test_a_pe_that_ends_well_but_too_early_is_an_error(run_python):
    result = run_python("endings.py", "0", "barrier")
    assert result.status == 1, result
    assert "needs PE 1, which has called shmem_finalize instead" in result.stderr, result


@pytest.mark.once
def test_an_exception_at_the_prompt_ends_nothing(oriel, python_env):
    lines = "from shmem4py import shmem\n1 / 0\nshmem.barrier_all()\nprint('alive')\n"
    result = oriel.execute(sys.executable, "-i", env=python_env, stdin=lines).ok()
    assert "ZeroDivisionError" in result.stderr and result.stdout == "alive\n", result
