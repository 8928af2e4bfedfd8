import pytest


@pytest.fixture(autouse=True)
def needs_the_task_library(oriel):
    if not list((oriel.build / "lib").glob("liboriel_tasks.*")):
        pytest.skip("this build has no tasks: it found no Boost.Context")
