"""What docs/python.md tells its reader to do works as shown."""

import json
import os
import re
import sys

import pytest

from harness import needs
from harness.build import ROOT

PAGE = (ROOT / "docs" / "python.md").read_text()


def blocks(label):
    return re.findall(rf"^```{label}\n(.*?)^```$", PAGE, re.MULTILINE | re.DOTALL)


@pytest.mark.once
def test_the_race_is_reported_as_shown(run_python, tmp_path):
    (tmp_path / "race.py").write_text(*blocks("python race.py"))
    result = run_python("race.py", options=["--check"], cwd=tmp_path)
    (report,) = blocks("text report")
    for line in report.splitlines():
        assert line in result.stderr, result


@pytest.mark.once
def test_the_ways_round_numpy_2_work(run_python):
    calls = re.findall(r"\| `(shmem\.[^`]*)` \|$", PAGE, re.MULTILINE)
    values = ", ".join(f"{call}.tolist()" for call in calls)
    program = f"import numpy as np; from shmem4py import shmem; print({values})"
    assert run_python("-c", program, pes=1).ok().stdout == f"[1, 2] {[2**64 - 1] * 2}\n"


@pytest.mark.once
def test_the_notebook_works_and_an_error_reaches_its_cell(oriel, python_env, tmp_path):
    needs.modules("ipyparallel", "nbclient")
    start, exchange, mistake, stop = blocks("python cell")
    cells = [start, "%%px\n1 / 0", exchange, mistake, stop]
    env = {
        **python_env,
        "PATH": f"{oriel.build / 'bin'}:{os.environ['PATH']}",
        "IPYTHONDIR": tmp_path,
        "JUPYTER_RUNTIME_DIR": tmp_path,
    }
    runner = ROOT / "ctest/python/programs/run_cells.py"
    result = oriel.execute(sys.executable, runner, *cells, env=env, cwd=tmp_path, timeout=180)
    _, raised, exchanged, refused, _ = json.loads(result.ok().stdout)
    assert "ZeroDivisionError" in raised
    assert "PE 0 has 11" in exchanged and "PE 1 has 10" in exchanged
    assert blocks("text output")[0].strip() in refused
