import pytest
from profiles import PROGRAMS


@pytest.fixture(scope="session")
def scenarios(oriel):
    return oriel.compile(PROGRAMS / "scenarios.c")
