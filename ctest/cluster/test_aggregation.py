"""Small operations between hosts share messages, and cost no round trip that they do not need."""

import re

import pytest

ONE_AND_ONE = pytest.param({"hosts": (1, 1)}, marks=pytest.mark.hosts, id="1+1")
SIMULATED = pytest.param({"pes": 3, "simulate_hosts": 2}, id="simulated")
ROUTE_SETTINGS = {
    "mpi-atomics": {"ORIEL_ATOMICS": "mpi"},
    "windows": {"ORIEL_AGGREGATE": "off", "ORIEL_ATOMICS": "mpi"},
    "cpu-atomics-and-windows": {"ORIEL_ATOMICS": " CPU", "ORIEL_AGGREGATE": "No"},
    "streams": {"ORIEL_AGGREGATE": "streams", "ORIEL_ATOMICS": "mpi", "ORIEL_SMALL_LIMITS": "on"},
    "channel-only": {"ORIEL_AGGREGATE": "on", "ORIEL_DIRECT": "off"},
}


def program(oriel, name):
    return oriel.compile(f"ctest/cluster/programs/{name}.c", "-pthread")


@pytest.mark.hosts
def test_a_lone_put_leaves_at_once_and_streams_share_messages(oriel):
    oriel.run(program(oriel, "streams"), "aggregated", hosts=(1, 1)).ok()


@pytest.mark.hosts
@pytest.mark.once
def test_a_stream_over_many_pes_shares_messages_when_batches_run_out(oriel):
    oriel.run(program(oriel, "scatter_messages"), hosts=(1, 16), delay="5", timeout=180).ok()


@pytest.mark.parametrize("job", [ONE_AND_ONE, SIMULATED])
def test_fences_and_signals_need_no_answer_and_a_stream_stalls_in_bounded_memory(oriel, job):
    oriel.run(program(oriel, "streams"), "stopped", **job).ok()


def test_a_stream_through_a_window_is_flushed_now_and_then(oriel):
    oriel.run(program(oriel, "streams"), "windows", path="mpi").ok()


@pytest.mark.sanitize
@pytest.mark.parametrize("routes", ROUTE_SETTINGS)
@pytest.mark.parametrize("name", ["storm", "ordering", "progress"])
def test_program_on_other_routes(oriel, name, routes):
    oriel.run(program(oriel, name), pes=3, simulate_hosts=2, env=ROUTE_SETTINGS[routes]).ok()


def routes_shown(oriel, env, **job):
    result = oriel.run(program(oriel, "sharing"), env={"SHMEM_INFO": "1", **env}, **job).ok()
    return dict(re.findall(r"^(aggregation|atomics): (\w+)", result.stdout, re.MULTILINE)), result


@pytest.mark.hosts
@pytest.mark.parametrize(
    ("env", "aggregation", "atomics"),
    [
        ({}, "on", "CPU"),
        ({"ORIEL_ATOMICS": "mpi"}, "on", "MPI"),
        ({"ORIEL_AGGREGATE": "off"}, "off", "CPU"),
        ({"ORIEL_DIRECT": "off"}, "off", "MPI"),
    ],
)
def test_info_shows_the_routes_chosen_over_tcp(oriel, env, aggregation, atomics):
    shown, _ = routes_shown(oriel, env, hosts=(1, 1))
    assert shown == {"aggregation": aggregation, "atomics": atomics}


@pytest.mark.hosts
@pytest.mark.parametrize(("env", "atomics"), [({}, "CPU"), ({"OFFLOAD_ATOMICS": "1"}, "MPI")])
def test_start_up_finds_what_the_network_does_without_the_target(oriel, env, atomics):
    source = "ctest/cluster/programs/sharing.c"
    offloaded = oriel.compile(source, oriel.root / "ctest/cluster/programs/offload.c", "-pthread")
    result = oriel.run(offloaded, hosts=(1, 1), env={"SHMEM_INFO": "1", **env}).ok()
    assert "aggregation: streams" in result.stdout
    assert f"atomics: {atomics} on the heap" in result.stdout


def test_the_channel_needs_the_progress_thread(oriel):
    env = {"ORIEL_PROGRESS": "off", "ORIEL_ATOMICS": "cpu"}
    shown, result = routes_shown(oriel, env, simulate_hosts=2)
    assert shown == {"aggregation": "off", "atomics": "MPI"}
    assert "ORIEL_ATOMICS=cpu has no effect" in result.stderr


def test_a_threaded_quiet_flushes_only_its_targets(oriel):
    env = {"ORIEL_WORKAROUNDS": "early-flush=on", "ORIEL_CTX_WINDOWS": "0"}
    oriel.run(program(oriel, "flushed_targets"), pes=8, path="mpi", env=env, timeout=180).ok()


@pytest.mark.parametrize("atomics", ["cpu", "mpi"])
def test_streams_take_the_channel_and_lone_puts_a_window(oriel, atomics):
    env = {"ORIEL_AGGREGATE": "streams", "ORIEL_ATOMICS": atomics}
    oriel.run(program(oriel, "lone_and_streamed"), simulate_hosts=2, env=env).ok()
