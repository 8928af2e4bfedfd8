"""An operation arrives though its sender makes no further OpenSHMEM call."""

import pytest

pytestmark = pytest.mark.parametrize("instead", ["compute", "mpi"])


def test_on_one_host(oriel, program, path, instead):
    oriel.run(program("silent_sender"), instead, path=path, timeout=120).ok()


@pytest.mark.hosts
@pytest.mark.parametrize("hosts", [(1, 1), (2, 1)], ids=["1+1", "2+1"])
def test_between_hosts(oriel, program, hosts, instead):
    oriel.run(program("silent_sender"), instead, hosts=hosts, timeout=120).ok()
