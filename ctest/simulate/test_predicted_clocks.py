"""Under --predict, each language's clocks and sleeps follow simulated time."""

import sys

import pytest

from harness import needs, shmem4py

OPTIONS = ["--predict", "latency=100s,bandwidth=1G"]
PYTHON = """
import threading, time
from shmem4py import shmem
clocks = [time.time, time.monotonic, time.perf_counter]
before = [clock() for clock in clocks]
time.sleep(6000)
shmem.barrier_all()
assert not threading.Event().wait(0.01)
for clock, start in zip(clocks, before):
    print(f"{clock() - start:.0f}\\n", end="")
"""


def check(result, readings):
    seconds = [float(line) for line in result.ok().stdout.split()]
    assert seconds == pytest.approx([6100] * 2 * readings, abs=3), str(result)


def test_c_and_cxx(oriel):
    check(
        oriel.run(oriel.compile("ctest/simulate/programs/clocks.cpp", "-fopenmp"), options=OPTIONS),
        8,
    )


@pytest.mark.once
def test_fortran(oriel, tmp_path):
    oshfort = oriel.build / "bin" / "oshfort"
    if not oshfort.exists():
        needs.unavailable("this build has no Fortran")
    oriel.execute(oshfort, oriel.root / "ctest/simulate/programs/clocks.f90", cwd=tmp_path).ok()
    check(oriel.run(tmp_path / "a.out", options=OPTIONS), 1)


@pytest.mark.once
def test_python(oriel):
    env = {"PYTHONPATH": shmem4py.for_build(oriel.build), "OPENBLAS_NUM_THREADS": 1}
    check(oriel.run(sys.executable, "-c", PYTHON, env=env, options=OPTIONS), 3)
