import sys

import pytest

from harness import shmem4py


@pytest.fixture(scope="session")
def python_env(oriel):
    # NumPy's BLAS would start a thread for each core of the machine.
    return {
        "PYTHONPATH": shmem4py.for_build(oriel.build),
        "PYTHONUNBUFFERED": None,
        "OPENBLAS_NUM_THREADS": 2,
    }


@pytest.fixture
def run_python(oriel, python_env):
    """Runs a job of Python in ctest/python/programs, so that reports name its files briefly."""

    def run(*args, **options):
        options.setdefault("cwd", oriel.root / "ctest/python/programs")
        return oriel.run(sys.executable, *args, env=python_env, **options)

    return run


@pytest.fixture
def place(oriel):
    """Gives "file.py:12" for the line of a test program that ends with the comment `mark`."""

    def find(file, mark):
        lines = (oriel.root / "ctest/python/programs" / file).read_text().splitlines()
        (number,) = (n for n, line in enumerate(lines, 1) if line.endswith(f"# {mark}"))
        return f"{file}:{number}"

    return find
