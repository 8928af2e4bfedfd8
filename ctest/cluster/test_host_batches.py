"""A stream over many PEs fills one batch for each host, within the credit that receivers give."""

import pytest

BY_CPU = {"ORIEL_ATOMICS": "cpu"}
SMALL = {"ORIEL_SMALL_LIMITS": "on", **BY_CPU}
BY_MPI = {"ORIEL_ATOMICS": "mpi"}
HOSTS = pytest.mark.hosts


def program(oriel, name):
    return oriel.compile(f"ctest/cluster/programs/{name}.c", "-pthread")


@pytest.mark.once
def test_a_scattered_stream_takes_fewer_messages_than_it_has_targets(oriel):
    oriel.run(
        program(oriel, "host_batches"), "shares", pes=24, simulate_hosts=3, env=BY_CPU, timeout=180
    ).ok()


@HOSTS
@pytest.mark.parametrize("env", [BY_CPU, SMALL], ids=["normal", "small"])
def test_no_operation_waits_for_a_host_mate_that_it_does_not_address(oriel, env):
    hosts = (1, 3 if env is SMALL else 9)
    oriel.run(program(oriel, "host_batches"), "avoids", hosts=hosts, env=env, timeout=120).ok()


@HOSTS
def test_nothing_overtakes_the_records_that_a_host_mate_holds(oriel):
    oriel.run(program(oriel, "host_batches"), "orders", hosts=(1, 9), timeout=120).ok()


@HOSTS
def test_a_receiver_posts_receives_for_many_messages_at_once(oriel):
    oriel.run(program(oriel, "host_batches"), "overlaps", hosts=(1, 1), delay="1").ok()


@HOSTS
@pytest.mark.once
def test_many_senders_together_stay_within_the_receivers_allowance(oriel):
    oriel.run(program(oriel, "host_batches"), "incast", hosts=(1, 7), timeout=120).ok()


@pytest.mark.parametrize(
    ("threads", "steps", "job"),
    [
        pytest.param(1, 4000, {"pes": 11, "simulate_hosts": 3, "env": BY_CPU}, id="uneven"),
        pytest.param(
            3,
            1500,
            {"pes": 5, "simulate_hosts": 2, "env": SMALL},
            id="threads",
            marks=[pytest.mark.sanitize, pytest.mark.tsan],
        ),
        pytest.param(2, 1000, {"pes": 4, "simulate_hosts": 2, "env": SMALL | BY_MPI}, id="by-mpi"),
        pytest.param(
            2, 600, {"hosts": (1, 3), "delay": "1+1", "env": SMALL}, id="delay", marks=HOSTS
        ),
    ],
)
def test_a_scattered_stream_keeps_its_order(oriel, threads, steps, job):
    oriel.run(program(oriel, "scattered_order"), threads, steps, timeout=180, **job).ok()
