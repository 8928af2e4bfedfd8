"""With ORIEL_SMALL_LIMITS=on, a few PEs fill every batch and buffer, and run out of credits."""

import pytest

SMALL = {"ORIEL_SMALL_LIMITS": "on"}
ORDERING = "ctest/ordering/programs"
JOBS = [
    pytest.param({"pes": 3, "simulate_hosts": 3}, id="channel", marks=pytest.mark.sanitize),
    pytest.param({"pes": 3, "path": "mpi"}, id="windows"),
    pytest.param({"hosts": (2, 1)}, id="2+1", marks=pytest.mark.hosts),
]


def run(oriel, program, *args, **job):
    return oriel.run(program, *args, env=SMALL, timeout=180, **job).ok()


@pytest.mark.once
def test_the_setting_takes_credits_away(oriel):
    result = run(oriel, oriel.compile(f"{ORDERING}/unacknowledged.c"), 2000, path="mpi")
    assert 0 < int(result.stdout) <= 4


@pytest.mark.parametrize("job", JOBS)
def test_random_traffic_obeys_the_model(oriel, job):
    run(oriel, oriel.compile(f"{ORDERING}/random_traffic.c"), 7000, 12, **job)


@pytest.mark.parametrize("job", JOBS)
def test_every_pair_keeps_its_order(oriel, job):
    run(oriel, oriel.compile(f"{ORDERING}/litmus.c"), "fence", "quiet", "barrier", "lock", **job)


@pytest.mark.parametrize("job", JOBS)
def test_collectives_match_their_models(oriel, job):
    run(oriel, oriel.compile("ctest/api/programs/models.c", "-pthread"), 7000, 4, **job)


@pytest.mark.parametrize("job", JOBS)
def test_each_active_message_arrives_once_and_whole(oriel, job):
    run(oriel, oriel.compile("ctest/threads/programs/am_delivery.c", "-pthread"), 50, **job)


@pytest.mark.parametrize(
    "job", [{"path": "mpi"}, {"simulate_hosts": 2}], ids=["windows", "channel"]
)
def test_tasks_make_every_kind_of_call(oriel, job):
    program = oriel.compile("ctest/tasks/programs/communicate.c", "-pthread")
    oriel.run(program, env={**SMALL, "ORIEL_WORKERS": "2"}, timeout=180, **job).ok()
