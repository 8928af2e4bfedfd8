"""Compiles and runs OpenSHMEM programs for the tests."""

from harness.build import Oriel
from harness.process import Result, execute

__all__ = ["Oriel", "Result", "execute"]
