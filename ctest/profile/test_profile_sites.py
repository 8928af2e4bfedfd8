"""Call sites, their callers, routes and regions."""

import shutil

import pytest
from profiles import PROGRAMS, line_of, profile_of

from harness import needs

pytestmark = [pytest.mark.once, pytest.mark.usefixtures("with_lines")]

LAUNCH = {"pes": 3, "simulate_hosts": 2, "env": {"ORIEL_AGGREGATE": "on"}}


def at(remark):
    return line_of("sites.c", remark)


def routes_by_line(profile):
    return {
        (site["region"], site["line"]["number"], site.get("caller", {}).get("number")): {
            (route["to"], route["by"]): (route["calls"], route["bytes"]) for route in site["routes"]
        }
        for site in profile.summary["sites"]
        if site["routine"] != "shmem_finalize"
    }


@pytest.mark.sanitize
@pytest.mark.parametrize(("suffix", "level"), [(".c", "-O2"), (".cpp", "-O0")])
def test_each_line_and_caller_has_its_region_and_routes(oriel, tmp_path, suffix, level):
    source = shutil.copy(PROGRAMS / "sites.c", tmp_path / f"sites{suffix}")
    profile = profile_of(oriel, tmp_path / "out", oriel.compile(source, level), **LAUNCH)
    assert routes_by_line(profile) == {
        ("start-up", at("the allocation"), None): {},
        ("outer", at("in store"), at("first caller")): {
            ("self", "direct"): (2, 16),
            ("host-mate", "direct"): (2, 16),
            ("other host", "channel"): (1, 8),
        },
        ("outer", at("in store"), at("second caller")): {("other host", "channel"): (5, 40)},
        ("inner", at("the large put"), None): {("other host", "channel"): (1, 65536)},
        ("outer", at("outside again"), None): {("host-mate", "direct"): (1, 8)},
        ("main", at("the barrier"), None): {},
    }
    sites = {site["routine"]: site for site in profile.summary["sites"]}
    assert sites["shmem_finalize"]["region"] == "finalization"
    assert sites["shmem_long_p"]["line"]["source"] == "shmem_p(words, 1L, pe); // in store"
    pes = profile.summary["pes"]
    assert [pe["first_pe_on_host"] for pe in pes] == [0, 0, 2]
    assert [region["name"] for region in pes[1]["regions"]] == ["start-up", "main", "finalization"]
    puts = {region["name"]: region["targets"]["put"] for region in pes[0]["regions"]}
    assert (puts["inner"], puts["outer"]) == ([[2, 1, 65536]], [[0, 2, 16], [1, 2, 16], [2, 6, 48]])
    assert "-g" not in profile.summary["lines_remedy"]


@pytest.mark.sanitize
@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_sites_are_whole_call_paths_and_a_recursion_makes_few(oriel, tmp_path, level):
    profile = profile_of(oriel, tmp_path, oriel.compile(PROGRAMS / "paths.c", level), pes=1)
    sites = profile.summary["sites"]
    calls = {
        tuple(line["number"] for line in [s["line"], s["caller"], *s["outer_callers"]]): s["calls"]
        for s in sites
        if s["routine"] == "shmem_long_p"
    }

    def path(*outer):
        remarks = ("in store", "in insert", "in wrapper", *outer)
        return tuple(line_of("paths.c", remark) for remark in remarks)

    assert calls == {
        path("first loop"): 5,
        path("second loop"): 15,
        path("in with_array", "growing"): 100,
        path("in with_array", "fixed"): 50,
    }
    leaves = [site for site in sites if site["routine"] == "shmem_long_g"]
    assert {site["line"]["number"] for site in leaves} == {line_of("paths.c", "at a leaf")}
    assert sum(site["calls"] for site in leaves) == 2**12
    assert len(leaves) <= 8


def test_a_put_through_a_window_is_named_so(oriel, tmp_path):
    launch = {**LAUNCH, "env": {"ORIEL_AGGREGATE": "off"}}
    profile = profile_of(oriel, tmp_path, oriel.compile(PROGRAMS / "sites.c"), **launch)
    routes = routes_by_line(profile)["inner", at("the large put"), None]
    assert routes == {("other host", "window"): (1, 65536)}


def test_without_debug_information_functions_are_named(oriel, tmp_path):
    profile = profile_of(oriel, tmp_path, oriel.compile(PROGRAMS / "sites.c", "-g0"), **LAUNCH)
    puts = [site for site in profile.summary["sites"] if site["routine"] == "shmem_long_p"]
    names = [(site["line"]["function"], site["caller"]["function"]) for site in puts]
    assert names == [("store", "main")] * 2
    assert "Compile with -g" in profile.printed


def test_fortran_calls_have_their_lines(oriel, tmp_path):
    compiler = oriel.build / "bin" / "oshfort"
    if not compiler.exists():
        needs.unavailable("this build has no Fortran interface")
    oriel.execute(compiler, "-g", PROGRAMS / "sites.f90", "-o", tmp_path / "sites").ok()
    profile = profile_of(oriel, tmp_path / "out", tmp_path / "sites", pes=1)
    line, caller = (line_of("sites.f90", remark) for remark in ("in store", "the caller"))
    assert routes_by_line(profile) == {("main", line, caller): {("self", "direct"): (1, 8)}}


@pytest.mark.parametrize(
    ("arguments", "warning"),
    [(["x" * 128], "name must have 1 to 127 bytes"), (["outer", "extra"], "no region has begun")],
)
def test_a_bad_region_is_reported_and_loses_no_call(oriel, tmp_path, arguments, warning):
    program = oriel.compile(PROGRAMS / "sites.c")
    profile = profile_of(oriel, tmp_path, program, *arguments, **LAUNCH)
    assert warning in profile.printed
    assert profile.calls("shmem_long_p") == 10
    assert oriel.run(program, *arguments, **LAUNCH).ok().stderr == ""
