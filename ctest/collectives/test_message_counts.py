"""All-to-all and large sums between hosts: their results, and the messages that they take."""

import re

import pytest

SMALL = {"ORIEL_SMALL_LIMITS": "on"}


@pytest.fixture
def program(oriel):
    flags = (f"-I{oriel.root}", "-Wno-deprecated-declarations")
    return oriel.compile("ctest/collectives/programs/counted.c", *flags)


@pytest.fixture
def two_levels(oriel):
    if oriel.platform != "linux":
        pytest.skip("host-mates must share their globals")


def rows(result):
    lines = re.findall(r"^(\w+) (\d+): (.*)", result.ok().stdout, re.M)
    return {
        (name, int(count)): {key: int(value) for key, value in re.findall(r"(\w+)=(\d+)", rest)}
        for name, count, rest in lines
    }


def check_alltoall(found, sizes):
    hosts, pes = len(sizes), sum(sizes)
    for name in ("alltoall", "alltoalls"):
        assert found[name, 1]["to_others"] == hosts * (hosts - 1)
        assert found[name, 3000]["to_others"] == sum(size * (pes - size) for size in sizes)
    assert not any(row["to_mates"] for row in found.values())


@pytest.mark.sanitize
def test_small_blocks_share_one_message_between_two_hosts(oriel, program, two_levels):
    found = rows(oriel.run(program, "alltoall", 1, 7, 256, 257, 3000, pes=7, simulate_hosts=3))
    check_alltoall(found, (3, 2, 2))
    assert found["alltoall", 1]["most_messages"] == 1  # host-mates share the work


@pytest.mark.hosts
@pytest.mark.parametrize(("hosts", "round_robin"), [((1, 3), False), ((3, 2), True)])
def test_alltoall_between_uneven_hosts(oriel, program, two_levels, hosts, round_robin):
    result = oriel.run(program, "alltoall", 1, 50, 3000, hosts=hosts, round_robin=round_robin)
    check_alltoall(rows(result), hosts)


@pytest.mark.sanitize
@pytest.mark.parametrize(("pes", "hosts"), [(7, 2), (5, 4), (3, 3)])
def test_an_alltoall_packs_a_bounded_amount(oriel, program, pes, hosts):
    counts = (1, 3, 4, 5, 16, 32, 64, 100)
    found = rows(oriel.run(program, "alltoall", *counts, pes=pes, simulate_hosts=hosts, env=SMALL))
    assert max(found["alltoalls", count]["longest"] for count in counts) <= 256 + 8


@pytest.mark.sanitize
@pytest.mark.parametrize(("pes", "hosts"), [(6, 6), (9, 8)])
def test_a_large_sum_sends_the_vector_only_twice(oriel, program, pes, hosts):
    counts = (128, 131, 159, 191, 1000)
    found = rows(oriel.run(program, "sum", *counts, pes=pes, simulate_hosts=hosts, env=SMALL))
    assert len(found) == 2 * len(counts)
    for (_, count), row in found.items():
        assert 8 * count < row["most_bytes"] < 2 * 8 * count


@pytest.mark.once
@pytest.mark.parametrize(
    ("usual", "other", "pes_with_other"),
    [(1, 2, 0b0010), (1, 2, 0b1100), (1, 100, 0b1100), (8, 33, 0b1100)],
    ids=["host-mate", "host", "packed-and-not", "messages-of-one-length"],
)
def test_an_alltoall_with_two_counts_is_an_error(oriel, program, usual, other, pes_with_other):
    arguments = ("mismatch", "alltoall", usual, other, pes_with_other)
    result = oriel.run(program, *arguments, pes=4, simulate_hosts=2, env=SMALL, timeout=30)
    assert result.status != 0 and "with the same count" in result.stderr


@pytest.mark.once
def test_a_sum_that_is_large_on_one_host_only_is_an_error(oriel, program):
    arguments = ("mismatch", "sum", 1, 128, 1 << 4)
    result = oriel.run(program, *arguments, pes=6, simulate_hosts=6, env=SMALL, timeout=30)
    assert result.status != 0 and "with the same count" in result.stderr


@pytest.mark.once
@pytest.mark.parametrize("pe", [2, 3], ids=["leader", "carrier"])
def test_an_alltoall_names_a_member_that_has_exited(oriel, program, pe):
    result = oriel.run(program, "exit", pe, pes=4, simulate_hosts=2, timeout=30)
    assert result.status != 0
    assert f"needs PE {pe}, which has already exited" in result.stderr
