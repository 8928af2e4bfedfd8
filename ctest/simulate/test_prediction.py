"""oshrun --predict: the model against closed forms, on networks so slow that computing time does
not matter."""

import json
import re

import pytest

PATTERNS = "ctest/simulate/programs/timed_patterns.c"
LATENCY = 100  # seconds
WIRE = 100  # seconds for one of the program's blocks
SLOW = "latency=100s,bandwidth=1K"
RECORD = 16 / 1000


def times_of(oriel, patterns, network=SLOW, **where):
    program = oriel.compile(PATTERNS)
    result = oriel.run(program, *patterns, options=["--predict", network], **where).ok()
    assert "not exact" not in result.stderr, str(result)
    return {name: float(time) for name, time in map(str.split, result.stdout.splitlines())}


def check(oriel, expected, network=SLOW, **where):
    assert times_of(oriel, expected, network, **where) == pytest.approx(expected, abs=2)


@pytest.mark.sanitize
def test_a_program_gives_its_usual_output_and_then_the_time(oriel):
    program = oriel.compile("examples/tutorial/12_halo_exchange.c")
    result = oriel.run(program, options=["--predict", "latency=100s,bandwidth=1G"]).ok()
    assert sorted(result.stdout.splitlines()) == sorted(oriel.run(program).ok().stdout.splitlines())
    # Each of its 50 steps has a quiet and two barriers.
    total = float(re.search(r"predicted time: ([\d.]+) s", result.stderr)[1])
    assert total == pytest.approx(50 * 4 * LATENCY, abs=10)


def test_a_host_for_each_pe(oriel):
    expected = {
        "ring": 3 * 4 * LATENCY,
        "fetching_ring": 4 * LATENCY + LATENCY,  # the last PE waits for its answer
        "incast": 3 * WIRE + 2 * LATENCY,
        "pairs": WIRE + 2 * LATENCY,
        "gets_in_turn": 3 * 2 * LATENCY,
        "gets_at_once": 2 * LATENCY,
        "stream": 1000 * RECORD + 2 * LATENCY,
        "large_signal": 2 * WIRE + 3 * LATENCY,
        "barrier": 2 * LATENCY,
        "reduce": 2 * LATENCY,
        "broadcast": 2 * (WIRE + LATENCY),
        "alltoall": 3 * (WIRE + LATENCY),
    }
    check(oriel, expected, pes=4)


@pytest.mark.once
@pytest.mark.parametrize("network", ["ethernet", "infiniband"])
def test_the_conformance_suite_passes(oriel, network):
    sources = sorted((oriel.root / "ctest/api/programs/suite").glob("*.c"))
    suite = oriel.compile(*sorted(sources, key=lambda source: source.name != "main.c"))
    topics = "queries heap transfers ordering atomics locks waits contexts teams collectives"
    result = oriel.run(
        suite, *topics.split(), pes=3, simulate_hosts=2, options=["--predict", network]
    )
    assert "predicted time" in result.ok().stderr and "not exact" not in result.stderr, str(result)


@pytest.mark.once
def test_a_lock_passes_on_in_two_trips(oriel):
    # The holder hears that it has the lock, and its unlocking goes back to the lock's home.
    time = times_of(oriel, ["locks"], pes=4)["locks"]
    assert time == pytest.approx(3 * 2 * LATENCY + 2 * LATENCY, abs=2)


@pytest.mark.once
def test_a_tree_sends_to_its_children_in_turn(oriel):
    check(oriel, {"tree": 2 * (2 * WIRE + LATENCY), "incast": 6 * WIRE + 2 * LATENCY}, pes=7)


@pytest.mark.once
def test_host_mates_share_memory_and_a_link(oriel):
    expected = {
        "ring": 3 * 2 * LATENCY,
        "pairs": 3 * WIRE + 2 * LATENCY,
        "incast": 3 * WIRE + 2 * LATENCY,
        "barrier": LATENCY,
        "broadcast": WIRE + LATENCY,
        "alltoall": 9 * WIRE + 3 * LATENCY,
    }
    check(oriel, expected, pes=6, simulate_hosts=2)


@pytest.mark.once
def test_one_host_needs_no_network(oriel):
    check(oriel, {"ring": 0, "incast": 0, "barrier": 0, "locks": 0}, pes=3, simulate_hosts=1)


@pytest.mark.once
def test_a_loop_that_polls_ends_soon_after_the_flag_has_come(oriel):
    time = times_of(oriel, ["polled_ring"], pes=3)["polled_ring"]
    assert 3 * LATENCY <= time <= 3 * LATENCY * (1 + 1 / 16) + 2


@pytest.mark.once
def test_a_stream_shares_messages_unless_aggregation_is_off(oriel):
    network = "latency=100s,bandwidth=1G,overhead=1s"
    assert times_of(oriel, ["stream"], network)["stream"] < 2 * LATENCY + 500
    alone = times_of(oriel, ["stream"], network, env={"ORIEL_AGGREGATE": "off"})
    assert alone["stream"] >= 2 * LATENCY + 999


@pytest.mark.once
def test_rdma_needs_nothing_of_the_targets_cpu(oriel):
    network = "latency=100s,bandwidth=1G,apply=50s"
    check(oriel, {"gets_in_turn": 3 * (2 * LATENCY + 50)}, network)
    check(oriel, {"gets_in_turn": 3 * 2 * LATENCY}, network + ",rdma=yes")


@pytest.mark.once
@pytest.mark.parametrize(
    "network",
    [
        " Latency = 100 S , BANDWIDTH = 8 kbit/s ",
        "latency=1e5ms bandwidth=0.001MB/s",
        "Ethernet; latency=100000000us; bandwidth=1000",
        "my cluster.txt",
    ],
)
def test_forms_of_a_network(oriel, network, tmp_path):
    (tmp_path / "my cluster.txt").write_text("# slow\r\nlatency = 100s # one way\r\nbandwidth=1k")
    check(oriel, {"pairs": WIRE + 2 * LATENCY}, network, cwd=tmp_path)


@pytest.mark.once
@pytest.mark.parametrize(
    "network, message",
    [
        ("infinibad", "'infinibad' is neither a file, nor a preset"),
        ("latency=2us", "'bandwidth' is missing"),
        ("latency=2,bandwidth=1G", "'2' is no time"),
        ("latency=-2us,bandwidth=1G", "'-2us' is no time"),
        ("latency=2us,bandwidth=0", "'0' is no rate"),
        ("latency=2us,bandwidth=10Gb/s", "may mean bits or bytes"),
        ("latency=2us,ethernet", "a preset must come first"),
        ("bad.txt", "in line 2 of that file 'speed' is no figure"),
        (".", "cannot read '.'"),
    ],
)
def test_a_bad_network_is_refused(oriel, network, message, tmp_path):
    (tmp_path / "bad.txt").write_text("latency=2us\nspeed=3\n")
    result = oriel.run(oriel.compile(PATTERNS), options=["--predict", network], cwd=tmp_path)
    assert result.status != 0 and result.stderr.count(message) == 1, str(result)


@pytest.mark.once
@pytest.mark.parametrize(
    "options, message",
    [
        (["--schedule=1"], "leave out --schedule"),
        (["--chaos=1"], "leave out --chaos (ORIEL_CHAOS) or --predict"),
        (["-x", "ORIEL_DIRECT=off"], "no model of a job with ORIEL_DIRECT=off"),
    ],
)
def test_what_cannot_be_predicted_is_refused(oriel, options, message):
    result = oriel.run(oriel.compile(PATTERNS), options=["--predict=ethernet", *options])
    assert result.status != 0 and message in result.stderr, str(result)


@pytest.mark.once
def test_the_profile_is_in_simulated_time_and_says_so(oriel, tmp_path):
    options = ["--predict", SLOW, "--profile", tmp_path]
    result = oriel.run(oriel.compile(PATTERNS), "gets_in_turn", options=options).ok()
    summary = json.loads((tmp_path / "summary.json").read_text())
    assert summary["predicted_for"] == SLOW
    assert summary["routines"]["shmem_long_g"]["time_ns"] / 1e9 == pytest.approx(600, abs=2)
    assert "predicted profile of" in result.stderr
    total = float(re.search(r"predicted time: ([\d.]+) s for 2 PEs on 2 hosts", result.stderr)[1])
    assert summary["elapsed_ns"] / 1e9 == pytest.approx(total, abs=2 * LATENCY)
