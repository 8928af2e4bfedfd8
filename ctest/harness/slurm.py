"""Runs shell commands beside the one-node Slurm that slurm.sh makes."""

import functools
from pathlib import Path

from harness import needs
from harness.process import execute

TOOL = Path(__file__).with_name("slurm.sh")


def command(script: str) -> list[str]:
    """The words that run `script`, with what follows them as its arguments."""
    return [str(TOOL), "bash", "-c", script, "bash"]


def require() -> None:
    needs.tools("srun")
    if obstacle := _obstacle():
        needs.unavailable(obstacle)


@functools.cache
def _obstacle() -> str | None:
    trial = execute(command("true"))
    return f"cannot start Slurm: {trial.stderr.strip()}" if trial.status else None
