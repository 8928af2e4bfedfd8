"""Tells scikit-build-core that Oriel needs PyPI's MPICH, unless MPICC names another MPI.

Run as a program, it prints the prefix in which that MPICH is installed.
"""

import os
import sys
from collections.abc import Mapping
from importlib import metadata
from pathlib import Path


def requirements() -> list[str]:
    return [] if os.environ.get("MPICC", "").strip() else ["mpich~=5.0.2"]


def get_requires_for_dynamic_metadata(settings: Mapping[str, object]) -> list[str]:
    return requirements()


def dynamic_metadata(
    settings: Mapping[str, object], project: Mapping[str, object]
) -> dict[str, list[str]]:
    return {"dependencies": requirements()}


def dynamic_wheel(settings: Mapping[str, object]) -> dict[str, bool]:
    """A source archive must not promise the requirements of the wheels that are built from it."""
    return {"dependencies": True}


def mpich_prefix() -> Path:
    for package in metadata.distributions(name="mpich"):
        for file in package.files or []:
            if file.name == "mpicc":
                return Path(file.locate()).resolve().parents[1]
    sys.exit("PyPI's MPICH is not installed: `pip install mpich`, or set MPICC to another MPI's.")


if __name__ == "__main__":
    print(mpich_prefix())
