"""oshrun --timeout, and SIGTERM under the checker."""

import os

import pytest
from corpus_cases import CORPUS, Case, expect_silence

ENDLESS = Case(CORPUS.parent / "programs" / "endless.c")


def expect_whereabouts(result):
    assert result.status == 124, str(result)
    ENDLESS.expect_report(result)
    for words in ("PE 0: the main thread is in sleep", "PE 0: thread ", "PE 1: the main thread"):
        assert words in result.stderr, str(result)
    assert result.stdout.count("has started") == 2 and "woken" not in result.stdout, str(result)


@pytest.mark.parametrize("options", [[], ["--check", "--simulate-hosts=2"]])
def test_time_limit_names_every_thread(oriel, options):
    result = oriel.run(ENDLESS.compile(oriel), options=["--timeout", 3, *options])
    expect_whereabouts(result)
    assert "timeout: the job has not ended after 3 s" in result.stderr, str(result)


def test_sigterm_names_every_thread(oriel):
    expect_whereabouts(oriel.run(ENDLESS.compile(oriel), "term", options=["--check"]))


@pytest.mark.once
def test_time_limit_holds_before_init(oriel):
    result = oriel.run(ENDLESS.compile(oriel), "early", options=["--timeout=1"])
    assert result.status == 124 and "is in sleep at " in result.stderr, str(result)


@pytest.mark.once
def test_time_limit_holds_without_oriel_and_without_the_timeout_command(oriel, tmp_path):
    (tmp_path / "timeout").symlink_to("/bin/false")
    env = {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
    result = oriel.run("sleep", 600, options=["--timeout=1"], env=env)
    assert result.status == 124, str(result)


@pytest.mark.once
def test_job_that_ends_in_time_is_left_alone(oriel):
    expect_silence(oriel.run(ENDLESS.compile(oriel), "quick", options=["--timeout=100"]))


@pytest.mark.once
@pytest.mark.parametrize("seconds", ["0", "soon"])
def test_time_limit_must_be_a_number(oriel, seconds):
    result = oriel.execute(oriel.oshrun, "--timeout", seconds, "true")
    assert result.status != 0 and "number of seconds" in result.stderr, str(result)
