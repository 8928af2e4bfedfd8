"""oshrun --schedule on Python programs."""

import pytest

pytestmark = pytest.mark.once


def test_a_seed_gives_the_same_run(run_python):
    def lines(*options):
        result = run_python("scheduled.py", options=options).ok()
        assert "not exact" not in result.stderr, str(result)
        return sorted(result.stdout.splitlines())

    assert lines("--schedule=2") == lines("--schedule=2", "--check") != lines("--schedule=3")


def test_a_deadlock_names_pythons_lines(run_python, place):
    result = run_python("scheduled.py", "hang", options=["--schedule=1"])
    assert result.status == 1, str(result)
    assert f"PE 1 waits in shmem_set_lock at {place('scheduled.py', 'waiter')}" in result.stderr
    assert f"holds since {place('scheduled.py', 'holder')}" in result.stderr
