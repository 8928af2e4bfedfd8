"""The fixtures and options of Oriel's tests. ORIEL_BUILD names the build folder to test."""

import argparse
import os
import re
import signal
from pathlib import Path

import pytest

from harness import Oriel, browser, hosts, locks, quick
from harness.build import PATH_SETTINGS, ROOT
from harness.rdma import RdmaHosts

MOST_WORKERS = 16


def host_shape(text):
    if not re.fullmatch(r"\s*[1-9]\d*\s*([,+]\s*[1-9]\d*\s*)+", text):
        raise argparse.ArgumentTypeError(f"'{text}' is not the PEs of each host, such as 2,2")
    return tuple(map(int, re.findall(r"\d+", text)))


def host_count(text):
    if not re.fullmatch(r"[2-9]|[1-9]\d+", text):
        raise argparse.ArgumentTypeError(f"'{text}' is not a number of hosts, 2 or more")
    return int(text)


def pytest_addoption(parser):
    parser.addoption(
        "--quick",
        action="store_true",
        help="run only the few tests of each area that ctest/quick.txt names",
    )
    parser.addoption(
        "--hosts",
        type=host_shape,
        metavar="N,N",
        help="run only the tests of both paths, with their PEs spread over test hosts like this",
    )
    parser.addoption(
        "--round-robin",
        action="store_true",
        help="with --hosts of equal shares, deal the PEs to the hosts in turn",
    )
    parser.addoption(
        "--rdma",
        action="store_true",
        help="use the two emulated RDMA hosts as the test hosts, and run the tests marked rdma too",
    )
    parser.addoption(
        "--simulate-hosts",
        type=host_count,
        metavar="N",
        help="run only the tests of both paths, with their PEs split into N simulated hosts",
    )
    parser.addoption(
        "--path", choices=list(PATH_SETTINGS), help="run the tests of both paths on only this one"
    )
    parser.addoption(
        "--oshrun",
        action="append",
        default=[],
        metavar="OPTION",
        help="give every job this option of oshrun, such as --oshrun=--check",
    )
    parser.addoption(
        "--fuzz",
        type=int,
        default=0,
        metavar="SECONDS",
        help="fuzz each parser of ctest/fuzz for this long, with a new random seed",
    )


def pytest_configure(config):
    shape = config.getoption("--hosts", None)
    if shape and config.getoption("--simulate-hosts"):
        raise pytest.UsageError("give --hosts or --simulate-hosts, but not both")
    if config.getoption("--round-robin", None) and len(set(shape or ())) != 1:
        raise pytest.UsageError("--round-robin needs --hosts with equal shares, such as 2,2")
    if config.getoption("--rdma", False) and config.getoption("numprocesses", None):
        raise pytest.UsageError("--rdma runs one test at a time; leave out -n")
    # As an interrupt, the signal from timeout(1) or CI lets the harness end the running job.
    signal.signal(signal.SIGTERM, signal.default_int_handler)


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers(config):
    """How many tests -n auto runs at once. Each is a job of several PEs, which often wait."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    if cores < 2 or config.getoption("--rdma", False) or config.getoption("capture") == "no":
        return 0
    return min(max(2, cores // 2), MOST_WORKERS)


def is_wanted(config, item):
    if config.getoption("--quick", False) and not quick.selects(item.nodeid):
        return False
    rdma = config.getoption("--rdma", False)
    if item.get_closest_marker("rdma"):
        return rdma
    path = item.callspec.params.get("path") if hasattr(item, "callspec") else None
    if path and config.getoption("--path", None) not in (None, path):
        return False
    placed = item.get_closest_marker("one_host") or item.get_closest_marker("hosts")
    if rdma and item.get_closest_marker("hosts"):
        return True
    spread = config.getoption("--hosts", None) or config.getoption("--simulate-hosts", None)
    return not spread or (path and not placed)


def pytest_collection_modifyitems(config, items):
    config.hook.pytest_deselected(items=[item for item in items if not is_wanted(config, item)])
    items[:] = [item for item in items if is_wanted(config, item)]


def pytest_runtest_setup(item):
    if item.get_closest_marker("hosts") and not item.config.getoption("--rdma", False):
        hosts.require()


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_protocol(item):
    """Keeps the other workers of pytest-xdist idle while a test that is marked `alone` runs."""
    if not hasattr(item.config, "workerinput"):
        yield
        return
    folder_of_all_workers = Path(item.config.getoption("basetemp")).parent
    with locks.turn(folder_of_all_workers, alone=bool(item.get_closest_marker("alone"))):
        yield


@pytest.fixture(scope="session", autouse=True)
def own_session_folder(request, tmp_path_factory):
    """Open MPI's jobs share one folder, and a job that ends may remove it under one that starts."""
    folder = tmp_path_factory.mktemp("mpi")
    with pytest.MonkeyPatch.context() as patch:
        # The RDMA hosts would see this folder over 9P, where Open MPI 4 cannot start.
        if not request.config.getoption("--rdma", False):
            patch.setenv("OMPI_MCA_orte_tmpdir_base", str(folder))
            patch.setenv("PRTE_MCA_prte_tmpdir_base", str(folder))
        yield


@pytest.fixture
def build_lock(oriel):
    """For a test that runs CMake or CPack in the build folder, where two would collide."""
    with locks.locked(oriel.build):
        yield


@pytest.fixture(scope="module")
def chromium():
    """Not for the session: Playwright keeps an event loop running, which other tests would meet."""
    with browser.started() as running:
        yield running


@pytest.fixture(scope="session")
def oriel(request, tmp_path_factory):
    build = Path(os.environ.get("ORIEL_BUILD", ROOT / "build")).resolve()
    if not (build / "oriel-build.ini").exists():
        pytest.exit(f"no build of Oriel in {build}: run scripts/test, or set ORIEL_BUILD", 2)
    option = request.config.getoption
    rdma = RdmaHosts(tmp_path_factory.getbasetemp()) if option("--rdma") else None
    yield Oriel(
        build,
        host_shape=option("--hosts", None),
        options=option("--oshrun"),
        simulated_hosts=option("--simulate-hosts"),
        round_robin=option("--round-robin"),
        rdma=rdma,
    )
    if rdma:
        rdma.switch_off()


@pytest.fixture(params=list(PATH_SETTINGS))
def path(request):
    """Runs the test on the direct path and on the MPI path."""
    return request.param
