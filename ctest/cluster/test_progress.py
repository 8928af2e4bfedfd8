"""A PE serves the others whatever call it is in, and sleeps when there is nothing to serve."""

import pytest

CALLS = [
    *("put", "get", "put-nbi", "get-nbi", "put-signal", "pe-quiet", "fence", "many-puts"),
    *("atomic", "put-then-atomic", "broadcast", "mpi"),
]


def program(oriel, name):
    return oriel.compile(f"ctest/cluster/programs/{name}.c")


# Not on simulated hosts: in shared memory, MPICH 5 queues all sends behind one to a stopped PE.
@pytest.mark.hosts
@pytest.mark.parametrize("aggregate", ["on", "off"])
def test_a_pe_that_is_blocked_in_a_call_serves_others(oriel, aggregate):
    job = {"hosts": (1, 1, 1), "env": {"ORIEL_AGGREGATE": aggregate}}
    result = oriel.run(program(oriel, "blocked_server"), "serves", *CALLS, **job)
    assert result.ok().stdout.split() == CALLS


@pytest.mark.hosts
@pytest.mark.parametrize("call", ["put", "get-nbi", "mpi"])
def test_it_hears_of_a_global_exit_and_flushes(oriel, call):
    result = oriel.run(program(oriel, "blocked_server"), "exit", call, hosts=(1, 1, 1))
    assert result.status == 7 and "PE 0 flushed" in result.stdout, result


def test_a_large_transfer_through_a_window_is_many_short_calls_to_mpi(oriel):
    oriel.run(program(oriel, "long_calls"), simulate_hosts=2, env={"ORIEL_AGGREGATE": "off"}).ok()


@pytest.mark.once
def test_heartbeats_let_a_waiter_sleep(oriel):
    env = {"ORIEL_WORKAROUNDS": "heartbeat=on"}
    oriel.run(program(oriel, "idle_waiter"), simulate_hosts=2, env=env).ok()
