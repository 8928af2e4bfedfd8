import pytest
from profiles import PROGRAMS


@pytest.fixture(scope="session")
def scenarios(oriel):
    return oriel.compile(PROGRAMS / "scenarios.c")


@pytest.fixture
def with_lines(oriel):
    if oriel.platform != "linux":
        pytest.skip("this platform cannot tell which file holds an address")
