"""The benchmark driver behind scripts/bench."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


class BenchError(Exception):
    """A problem that the user can act on, reported without a traceback."""
