"""What a test needs from the machine. A user's run skips the test without it; CI must have it."""

import importlib.util
import os
import shutil
from typing import NoReturn

import pytest

IN_CI = os.environ.get("CI") == "true"


def unavailable(reason: str) -> NoReturn:
    __tracebackhide__ = True
    if IN_CI:
        pytest.fail(reason, pytrace=False)
    pytest.skip(reason)


def tools(*names: str) -> None:
    __tracebackhide__ = True
    for name in names:
        if not shutil.which(name):
            unavailable(f"{name} is not installed")


def modules(*names: str) -> None:
    __tracebackhide__ = True
    for name in names:
        if not importlib.util.find_spec(name):
            unavailable(f"Python's {name} is not installed")
