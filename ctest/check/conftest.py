import pytest

from harness import needs


@pytest.fixture(autouse=True)
def lines_can_be_found(oriel):
    if oriel.platform != "linux":
        pytest.skip("only the Linux build finds lines and names")
    if not oriel.has_libdw:
        needs.unavailable("this build has no libdw")
