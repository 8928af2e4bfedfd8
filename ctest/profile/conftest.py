import pytest
from profiles import PROGRAMS

from harness import needs


@pytest.fixture(scope="session")
def scenarios(oriel):
    return oriel.compile(PROGRAMS / "scenarios.c")


@pytest.fixture
def with_lines(oriel):
    if oriel.platform != "linux":
        pytest.skip("this platform cannot tell which file holds an address")
    if not oriel.has_libdw:
        needs.unavailable("this build has no libdw")
