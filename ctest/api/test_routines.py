"""Every routine gives the standard's result, on both paths."""

import api_programs
import pytest
import typed_calls
from api_programs import program

PE_COUNTS = [1, 2, pytest.param(3, marks=pytest.mark.sanitize), 8]
TOPICS = [
    *("queries", "heap", "transfers", "ordering", "atomics", "locks"),
    *("waits", "contexts", "teams", "collectives", "leniency"),
]


def check_typed(oriel, binding, **job):
    checked = oriel.run(api_programs.typed(oriel, binding), **job).ok().stdout
    assert int(checked) == len(list(typed_calls.calls(binding)))


@pytest.mark.parametrize("pes", PE_COUNTS)
def test_typed_routines(oriel, path, pes):
    check_typed(oriel, "shmem", pes=pes, path=path)


@pytest.mark.parametrize("binding", ["pshmem", "generics", "overloads"])
def test_other_names_of_typed_routines(oriel, path, binding):
    check_typed(oriel, binding, path=path)


@pytest.mark.parametrize("pes", PE_COUNTS)
def test_semantics(oriel, path, pes):
    result = oriel.run(api_programs.suite(oriel), *TOPICS, pes=pes, path=path)
    assert result.ok().stdout.split() == TOPICS


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"ORIEL_ATOMICS": "mpi"},
        {"ORIEL_AGGREGATE": "streams", "ORIEL_SMALL_LIMITS": "on"},
        {"ORIEL_AGGREGATE": "off", "ORIEL_ATOMICS": "mpi"},
    ],
    ids=["aggregated", "mpi-atomics", "streams", "windows"],
)
def test_routines_on_each_route_between_hosts(oriel, settings):
    job = {"pes": 3, "simulate_hosts": 2, "env": settings}
    check_typed(oriel, "shmem", **job)
    assert oriel.run(api_programs.suite(oriel), *TOPICS, **job).ok().stdout.split() == TOPICS


@pytest.mark.parametrize(
    ("pes", "trees"), [(1, 4), (2, 12), pytest.param(5, 12, marks=pytest.mark.sanitize), (8, 12)]
)
def test_teams_and_collectives_match_their_models(oriel, path, pes, trees):
    oriel.run(program(oriel, "models"), 1000 + pes, trees, pes=pes, path=path).ok()


def test_locks_serve_in_order_of_arrival(oriel, path):
    oriel.run(program(oriel, "lock_order"), pes=4, path=path).ok()


@pytest.mark.sanitize
def test_a_target_need_not_call_the_library(oriel, path):
    oriel.run(program(oriel, "passive_target"), path=path).ok()
