"""Where windows need their target's software anyway, large transfers go by send and receive."""

import pytest

HOSTS = pytest.mark.hosts
SMALL = {"ORIEL_SMALL_LIMITS": "on"}


@pytest.mark.parametrize(
    "job",
    [
        pytest.param({"simulate_hosts": 2}, id="simulated", marks=pytest.mark.sanitize),
        pytest.param({"simulate_hosts": 2, "env": SMALL}, id="small-limits"),
        pytest.param({"hosts": (2, 1), "delay": "1"}, id="2+1-delayed", marks=HOSTS),
    ],
)
def test_threads_exchange_large_blocks_in_order_with_no_window(oriel, job):
    program = oriel.compile("ctest/cluster/programs/bulk.c", "-pthread")
    oriel.run(program, timeout=180, **job).ok()
