"""shmemx_am_*: delivery, scheduling and mistakes."""

import json
import re
from collections import Counter

import pytest


def program(oriel, name):
    return oriel.compile(f"ctest/threads/programs/{name}.c", "-pthread")


@pytest.mark.tsan
@pytest.mark.sanitize
def test_each_message_arrives_once_and_whole(oriel, path):
    count = 5000 if path == "direct" and not oriel.host_shape else 200
    oriel.run(program(oriel, "am_delivery"), count, path=path).ok()


@pytest.mark.hosts
def test_messages_cross_hosts_and_stay_on_them_in_one_job(oriel):
    oriel.run(program(oriel, "am_delivery"), 100, hosts=(2, 1)).ok()


def test_one_pe_sends_to_itself(oriel, path):
    oriel.run(program(oriel, "am_delivery"), 100, pes=1, path=path).ok()


@pytest.mark.tsan
def test_handlers_run_unasked_and_at_once_and_slow_ones_slow_their_senders(oriel, path):
    oriel.run(program(oriel, "am_scheduling"), path=path).ok()


@pytest.mark.tsan
@pytest.mark.sanitize
def test_a_phase_ends_after_all_that_handlers_send(oriel, path):
    oriel.run(program(oriel, "am_phases"), 7, path=path).ok()


@pytest.mark.parametrize("env", [{}, {"ORIEL_SMALL_LIMITS": "on"}], ids=["usual", "small_limits"])
def test_a_phase_ends_on_uneven_hosts(oriel, env):
    options = ["--simulate-hosts", "2"]
    oriel.run(program(oriel, "am_phases"), 5, pes=3, options=options, env=env).ok()


def test_a_stream_shares_messages_and_a_lone_one_leaves_at_once(oriel):
    oriel.run(program(oriel, "am_sharing"), options=["--simulate-hosts", "2"]).ok()


def serial_spectrum(k, genome, reads):
    """Counts the k-mers of the example's reads, and returns how many occur 1 to 8 or more times."""
    word = 2**64

    def mix(x):
        x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9 % word
        x = (x ^ x >> 27) * 0x94D049BB133111EB % word
        return x ^ x >> 31

    bases = "".join("ACGT"[mix(i) % 4] for i in range(genome))
    starts = (mix(~read % word) % (genome - 99) for read in range(reads))
    counts = Counter(bases[i : i + k] for start in starts for i in range(start, start + 101 - k))
    spectrum = Counter(min(count, 8) for count in counts.values())
    return [spectrum[times] for times in range(1, 9)]


@pytest.mark.parametrize("options", [[], ["--simulate-hosts", "2"]], ids=["one_host", "apart"])
def test_kmer_example_matches_a_serial_count(oriel, options):
    example = oriel.compile("examples/apps/kmer_count.c")
    arguments = ("--k", 9, "--genome", 20000, "--reads", 1000)
    output = oriel.run(example, *arguments, pes=3, options=options).ok().stdout
    assert [int(n) for n in re.findall(r"times: (\d+)", output)] == serial_spectrum(9, 20000, 1000)
    assert f"counted {1000 * 92} k-mers" in output


@pytest.mark.once
def test_the_profile_counts_each_end_of_a_phase_once(oriel, tmp_path):
    oriel.run(program(oriel, "am_phases"), 2, options=["--profile", tmp_path]).ok()
    routines = json.loads((tmp_path / "summary.json").read_text())["routines"]
    assert routines["shmemx_am_barrier"]["calls"] == 2 * 8
    assert routines["shmem_barrier_all"]["calls"] == 2


@pytest.mark.once
def test_unused_messages_start_no_thread(oriel):
    if oriel.platform != "linux":
        pytest.skip("globals take the MPI path here, which has the thread anyway")
    oriel.run(program(oriel, "am_unused")).ok()


IN_HANDLER = "called by handler 1 for a message from PE 0, but a handler may only"
MISTAKES = {
    "before init": "shmemx_am_register: ",
    "nothing registered": "shmemx_am_send: id is 1, but no handler is registered",
    "null handler": "shmemx_am_register: handler is NULL",
    "too many handlers": "shmemx_am_register: 4096 handlers are registered",
    "unknown id": "shmemx_am_send: id is 0, but shmemx_am_register has given out ids 1 to 1",
    "unknown reply": "shmemx_am_reply: id is 9, but",
    "unknown pe": "shmemx_am_send: pe is 1, but the job has PEs 0 to 0",
    "null payload": "shmemx_am_send: payload is NULL, but bytes is 8",
    "long payload": "shmemx_am_send: bytes is 65537, but a payload holds at most 65536",
    "reply outside handler": "shmemx_am_reply: no handler is running on this thread",
    "reply to reply": "shmemx_am_reply: handler 1 is running for a reply",
    "two replies": "shmemx_am_reply: handler 1 has replied already",
    "quiet in handler": f"shmemx_am_quiet: {IN_HANDLER}",
    "phase in handler": f"shmemx_am_barrier: {IN_HANDLER}",
    "phase before init": "shmemx_am_barrier: ",
    "barrier in handler": f"shmem_barrier_all: {IN_HANDLER}",
    "wait in handler": f"shmem_long_wait_until: {IN_HANDLER}",
    "lock in handler": f"shmem_set_lock: {IN_HANDLER}",
    "malloc in handler": f"shmem_malloc: {IN_HANDLER}",
    "context in handler": f"shmem_ctx_create: {IN_HANDLER}",
    "finalize in handler": f"shmem_finalize: {IN_HANDLER}",
    "init in handler": "shmem_init: called by a message's handler",
    "exit in handler": "exit: called by a message's handler",
}


@pytest.mark.once
@pytest.mark.parametrize("mistake", MISTAKES)
def test_mistake_is_named(oriel, mistake):
    result = oriel.run(program(oriel, "am_misuse"), mistake, pes=1, timeout=20)
    assert result.status != 0
    assert MISTAKES[mistake] in result.stderr


def test_a_handler_can_end_the_job(oriel, path):
    result = oriel.run(program(oriel, "am_misuse"), "global exit in handler", path=path, timeout=20)
    assert result.status == 7, result


@pytest.mark.one_host
def test_an_exit_without_finalize_completes_messages(oriel, path):
    result = oriel.run(program(oriel, "am_unfinalized"), path=path, timeout=20).ok()
    assert result.stdout.count("handled") == 2 * 20
