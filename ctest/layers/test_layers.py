"""The layers go one way. Each rule is also shown to catch a fault that is planted in a copy."""

import copy

import pytest
from layer_rules import CORE, TOOLS, Object, calls, folder_of, includes, read_code, violations

from harness import needs

pytestmark = pytest.mark.once


@pytest.fixture(scope="module")
def code(oriel):
    needs.tools("nm")
    return read_code(oriel.root, oriel.build)


def test_the_code_keeps_to_its_layers(code):
    found = violations(code)
    assert not found, "\n".join(found)


def test_every_library_is_read(code):
    assert {CORE, "oriel_mpi", "oriel_check", *TOOLS} <= {o.library for o in code.objects}
    for edges in calls(code), includes(code):
        folders = {(folder_of(user), folder_of(used)) for user, used, _ in edges}
        assert {("src/api", "src/core"), ("src/collectives", "mpi-backend")} <= folders


def plant(code, texts=(), objects=()):
    """The code with more files. An object is its source, the name it defines and one it uses."""
    planted = copy.copy(code)
    planted.texts = {**code.texts, **dict(texts)}
    planted.objects = code.objects + [
        Object("oriel_profile" if "profile" in source else CORE, source, {defines}, {uses})
        for source, defines, uses in objects
    ]
    return planted


RECURSION = [("src/core/a.c", "a", "b"), ("src/core/b.c", "b", "a")]
FAULTS = {
    "call upwards": ({}, [("src/base/a.c", "a", "oriel_world")], "uses src/core/team.c (row 5)"),
    "call in a row": ({}, [("src/net/a.c", "a", "oriel_group_sync")], "(row 3): oriel_group_sync"),
    "call of an entry point": ({}, [("src/core/a.c", "a", "shmem_quiet")], "(row 8): shmem_quiet"),
    "companion's call in a row": (
        {},
        [("src/tasks/a.c", "a", "b"), ("src/api/b.c", "b", "puts")],
        "uses src/api/b.c",
    ),
    "runtime includes a tool": (
        {"src/runtime/a.c": '#include "tools/common/json.h"'},
        [],
        "uses src/tools/common/json.h (row 9)",
    ),
    "tool includes a tool": (
        {"src/tools/profile/a.c": '#include "mpi-backend/check/watch.h"'},
        [],
        "uses mpi-backend/check/watch.h (row 10)",
    ),
    "tool in liboriel": ({}, [("src/tools/check/a.c", "a", "puts")], "is compiled into liboriel"),
    "tool goes round the table": (
        {},
        [("src/tools/profile/a.c", "a", "oriel_job")],
        "uses oriel_job, and not the table",
    ),
    "include upwards": ({"contexts/a.h": '#include "core/team.h"'}, [], "uses src/core/team.h"),
    "relative include": ({"src/base/a.c": '#include "../core/team.h"'}, [], "uses src/core/team.h"),
    "include of interpose": (
        {"mpi-backend/a.c": '#include "interpose/a.h"', "mpi-backend/interpose/a.h": ""},
        [],
        "(row 8)",
    ),
    "cycle of calls": ({}, RECURSION, "src/core/b.c -> src/core/a.c"),
    "cycle of includes": (
        {"src/net/a.h": '#include "net/b.h"', "src/net/b.h": '#include "a.h"'},
        [],
        "src/net/b.h -> src/net/a.h",
    ),
    "mpi.h": ({"src/net/a.c": "#  include <mpi.h>"}, [], "includes mpi.h"),
    "call of MPI": ({}, [("src/net/a.c", "a", "MPI_Put")], "calls MPI_Put"),
    "workaround": ({"src/net/a.c": "f(ORIEL_WORKAROUND_PT2PT);"}, [], "ORIEL_WORKAROUND_PT2PT"),
    "struct twice": ({"src/tasks/a.c": "struct oriel_team {};"}, [], "oriel_team is defined twice"),
    "function twice": (
        {},
        [("src/tools/profile/a.c", "oriel_world", "puts")],
        "world is defined twice",
    ),
    "inline function twice": (
        {"src/tasks/a.h": "static inline int oriel_group_member(void (*f)(int)) { return 0; }"},
        [],
        "oriel_group_member is defined twice",
    ),
    "new folder": ({"src/new/a.c": ""}, [], "src/new/a.c is in no row"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_planted_fault_is_found(code, fault):
    texts, objects, expected = FAULTS[fault]
    assert expected in "\n".join(violations(plant(code, texts, objects)))


def test_a_recursion_may_be_listed_only_inside_a_folder(code):
    def cycles_with_listed(objects):
        found = violations(plant(code, {}, objects), {frozenset(o[0] for o in objects): "why"})
        return [line for line in found if "/a.c" in line and line.startswith("cycle")]

    assert not cycles_with_listed(RECURSION)
    assert cycles_with_listed([RECURSION[0], ("src/base/b.c", "b", "a")])
