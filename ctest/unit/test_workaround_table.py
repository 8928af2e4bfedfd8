"""Which MPI gets which workarounds, and how ORIEL_WORKAROUNDS is read."""

import re

import pytest

pytestmark = [pytest.mark.once, pytest.mark.sanitize]

MPICH_4 = "MPICH Version:\t4.0.2\nMPICH Release date:\tThu Apr  7 12:34:45 CDT 2022\n"
MPICH_5 = "MPICH Version:      5.0.2\nMPICH Device:       ch4:ofi\n"
OPEN_MPI_4 = (
    "Open MPI v4.1.4, package: Debian OpenMPI, ident: 4.1.4, repo rev: v4.1.4, May 26, 2022"
)
OPEN_MPI_5 = "Open MPI v5.0.11, package: Open MPI Distribution, ident: 5.0.11"
OTHERS = {
    "Intel(R) MPI Library 2021.16 for Linux* OS\n": "Intel MPI 2021.16",
    "Intel(R) MPI Library 2019 Update 7 for Linux* OS\n": "Intel MPI 2019.0",
    "MPI VERSION    : CRAY MPICH version 8.1.25.17 (ANL base 3.4a2)\n": "Cray MPICH 8.1",
    "MVAPICH2 Version      :\t2.3.6\nMVAPICH2 Device       :\tch3:mrail\n": "MVAPICH 2.3",
    "MVAPICH Version:        4.0\n": "MVAPICH 4.0",
    "Open MPI v10.3.1.02rtm0, package: Spectrum MPI, ident: 10.3.1": "Spectrum MPI 10.3",
    "Open MPI v4.0.1, package: IBM Spectrum MPI": "Spectrum MPI 4.0",
    "Open MPI v10.4.0, package: a vendor's": "Open MPI 10.4",
    "Microsoft MPI 10.1.12498.18": "unknown 0.0",
    "MPICH Version:": "unknown 0.0",
    "": "unknown 0.0",
}


@pytest.fixture
def run(oriel):
    parts = ["mpi-backend/workarounds/table.c", "mpi-backend/workarounds/library.c"]
    sources = [oriel.root / part for part in [*parts, "src/base/parse.c"]]
    includes = (f"-I{oriel.root}", f"-I{oriel.root / 'src'}")
    program = oriel.compile("ctest/unit/programs/workarounds.c", *sources, *includes)
    return lambda *arguments: oriel.execute(program, *arguments)


@pytest.fixture
def chosen(run):
    return lambda *arguments: set(run(*arguments).ok().stdout.splitlines()[1:])


def documented(oriel):
    """Each workaround's name, and whether other MPIs get it."""
    page = (oriel.root / "docs/mpi-workarounds.md").read_text()
    return dict(re.findall(r"^\| `([\w-]+)`( \*)? \|", page, re.M))


@pytest.mark.parametrize(
    ("version", "name", "has", "lacks"),
    [
        (MPICH_4, "MPICH 4.0", "finalize-barrier", "host-mate-store"),
        ("MPICH Version:\t3.3b2\n", "MPICH 3.3", "full-flush", "pmi-finalize"),
        ("MPICH Version:      4.2.1\n", "MPICH 4.2", "pmi-finalize", "early-unlink"),
        (MPICH_5, "MPICH 5.0", "full-flush", "finalize-barrier"),
        ("Open MPI v6.0.0, package: x", "Open MPI 6.0", "full-flush", "osc-component"),
        (OPEN_MPI_4, "Open MPI 4.1", "osc-component", "unlocked-atomics"),
        (OPEN_MPI_5, "Open MPI 5.0", "bitwise-by-swap", "osc-component"),
    ],
)
def test_a_known_series_gets_its_own(run, version, name, has, lacks):
    lines = run(version).ok().stdout.splitlines()
    assert (lines[0], has in lines, lacks in lines) == (name, True, False)


@pytest.mark.parametrize("version", OTHERS)
def test_other_libraries_get_the_cautious_ones(oriel, run, version):
    name, *workarounds = run(version).ok().stdout.splitlines()
    assert name == OTHERS[version]
    its_own = ["no-ofi-rma"] if "Intel" in name else []
    assert workarounds == [name for name, marked in documented(oriel).items() if marked] + its_own
    assert "full-flush" in workarounds and "finalize-barrier" not in workarounds


def test_each_entry_is_documented_and_has_an_effect(oriel, chosen):
    names = set().union(*map(chosen, [MPICH_4, MPICH_5, OPEN_MPI_4, OPEN_MPI_5, *OTHERS]))
    assert names == set(documented(oriel))
    code = "".join(path.read_text() for path in (oriel.root / "mpi-backend").rglob("*.c"))
    tested = re.findall(r"oriel_workaround_on\(\s*ORIEL_WORKAROUND_(\w+)", code)
    assert names == {name.lower().replace("_", "-") for name in tested}


@pytest.mark.parametrize(
    "setting",
    ["pt2pt=on,full-flush=off", " PT2PT , Full_Flush = NO ,", "full flush=0,,\tpt2pt=True,pt2pt"],
)
def test_the_setting_forces_on_and_off(chosen, setting):
    assert chosen(MPICH_4, setting) == chosen(MPICH_4) - {"full-flush"} | {"pt2pt"}


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("pt2pt,hartbeat=off", '"hartbeat", which is no workaround; did you mean heartbeat?'),
        ("pt2pt heartbeat", "with commas between"),
        ("=on", '"", which is no workaround'),
        ("x" * 5000, "which is no workaround"),
        ("pt2pt=maybe", 'sets pt2pt to "maybe", but it takes on or off'),
        ("pt2pt=", 'sets pt2pt to "", but'),
        ("pt2pt=on,PT2PT=off", "sets pt2pt both on and off"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_setting_is_explained(run, setting, message):
    result = run(MPICH_4, setting)
    assert result.status == 1 and message in result.stderr
