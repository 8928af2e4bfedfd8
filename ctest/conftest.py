"""The fixtures and options of Oriel's tests. ORIEL_BUILD names the build folder to test."""

import argparse
import os
import re
import signal
from pathlib import Path

import pytest

from harness import Oriel, hosts
from harness.build import PATH_SETTINGS, ROOT


def host_shape(text):
    if not re.fullmatch(r"\s*[1-9]\d*\s*([,+]\s*[1-9]\d*\s*)+", text):
        raise argparse.ArgumentTypeError(f"'{text}' is not the PEs of each host, such as 2,2")
    return tuple(map(int, re.findall(r"\d+", text)))


def pytest_addoption(parser):
    parser.addoption(
        "--hosts",
        type=host_shape,
        metavar="N,N",
        help="run only the tests of both paths, with their PEs spread over test hosts like this",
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


def pytest_configure():
    # As an interrupt, the signal from timeout(1) or CI lets the harness end the running job.
    signal.signal(signal.SIGTERM, signal.default_int_handler)


def is_wanted(config, item):
    path = item.callspec.params.get("path") if hasattr(item, "callspec") else None
    if path and config.getoption("--path", None) not in (None, path):
        return False
    placed = item.get_closest_marker("one_host") or item.get_closest_marker("hosts")
    return not config.getoption("--hosts", None) or (path and not placed)


def pytest_collection_modifyitems(config, items):
    config.hook.pytest_deselected(items=[item for item in items if not is_wanted(config, item)])
    items[:] = [item for item in items if is_wanted(config, item)]


def pytest_runtest_setup(item):
    if item.get_closest_marker("hosts"):
        hosts.require()


@pytest.fixture(scope="session")
def oriel(request):
    build = Path(os.environ.get("ORIEL_BUILD", ROOT / "build")).resolve()
    if not (build / "oriel-build.ini").exists():
        pytest.exit(f"no build of Oriel in {build}: run scripts/test, or set ORIEL_BUILD", 2)
    return Oriel(
        build, request.config.getoption("--hosts", None), request.config.getoption("--oshrun")
    )


@pytest.fixture(params=list(PATH_SETTINGS))
def path(request):
    """Runs the test on the direct path and on the MPI path."""
    return request.param
