"""How an ending spreads over the tree of hosts. With small limits each host has two children, so
hosts 1 and 2 hang from host 0, hosts 3 and 4 from host 1, and so on."""

import re

import pytest

PROGRAMS = "ctest/endings/programs"
SMALL = {
    "ORIEL_SMALL_LIMITS": "on",
    "SHMEM_SYMMETRIC_SIZE": "1M",
    "ORIEL_CTX_WINDOWS": 0,
    "OMPI_MCA_odls_base_sigkill_timeout": 0,
}


@pytest.fixture
def end(oriel, tmp_path):
    """Returns the result, the PEs that flushed, and those to which the last PE sent."""

    def end(*arguments, pes, hosts, progress="auto"):
        program = oriel.compile(f"{PROGRAMS}/many_hosts.c")
        env = {**SMALL, "ORIEL_PROGRESS": progress}
        result = oriel.run(
            program, *arguments, pes=pes, simulate_hosts=hosts, env=env, cwd=tmp_path, timeout=120
        )
        flushed = {pe for pe in range(pes) if (tmp_path / f"out.{pe}").read_text() == "started\n"}
        return result, flushed, set((tmp_path / "sent").read_text().split())

    return end


@pytest.mark.parametrize(("how", "status"), [("global_exit", 7), ("exit", 1)])
def test_no_pe_sends_to_every_pe(end, how, status):
    result, flushed, asked = end(how, pes=12, hosts=8)
    assert (result.status, flushed) == (status, set(range(12))), result
    assert ("such as PE 0, wait for ever" in result.stderr) == (how == "exit"), result
    assert 0 < len(asked) < 8, result


@pytest.mark.parametrize(("how", "progress"), [("computes", "off"), ("stops", "auto")])
def test_the_notice_goes_round_silent_hosts(end, how, progress):
    """The way from host 6 to hosts 3 and 4 leads through hosts 2, 0 and 1."""
    result, flushed, _ = end("global_exit", how, 2, 0, 1, pes=7, hosts=7, progress=progress)
    assert result.status == 7 and flushed >= {3, 4, 5, 6}, result


def test_one_pe_that_listens_is_enough_for_its_host(end):
    result, flushed, _ = end("global_exit", "computes", 0, 2, pes=6, hosts=2, progress="off")
    assert (result.status, flushed) == (7, set(range(6))), result


@pytest.mark.once
def test_the_deadline_counts_from_the_last_flush(end):
    """One PE begins to listen each second, so the last comes long after a fixed deadline."""
    result, flushed, _ = end("global_exit", "is_late", *range(6), pes=7, hosts=7, progress="off")
    assert (result.status, flushed) == (7, set(range(7))), result


@pytest.mark.hosts
def test_a_global_exit_among_transfers_prints_no_error(oriel):
    result = oriel.run(oriel.compile(f"{PROGRAMS}/busy_exit.c"), hosts=(2, 2))
    assert result.status == 7, result
    assert sorted(result.stdout.splitlines()) == [f"result of PE {pe}" for pe in range(4)], result
    assert not re.search("oriel:|UCX|Fatal|An error|disconnected|WARNING", result.stderr), result
