"""Findings, time-outs and profiles name the lines of a Python program."""

import json
import shutil
import sysconfig

import pytest

pytestmark = pytest.mark.once
CHECK = ["--check"]


@pytest.mark.parametrize("hosts", [None, 2])
def test_a_race_names_both_sides_their_callers_and_the_allocation(run_python, place, hosts):
    result = run_python("faults.py", "race", options=CHECK, simulate_hosts=hosts)
    assert result.status == 1, result
    for text in [
        f"the block from shmem_calloc at {place('faults.py', 'allocation')}\n",
        f"PE 1 writes it in shmem_long_put at {place('faults.py', 'write')}\n",
        f"PE 0 reads it in shmem_long_get at {place('faults.py', 'read')}\n",
        f"#0 write at {place('faults.py', 'write')}\n"
        f"        #1 race at {place('faults.py', 'call of write')}\n"
        f"        #2 <module> at {place('faults.py', 'top level')}\n",
    ]:
        assert text in result.stderr, result
    assert "#3" not in result.stderr and "shmem.py" not in result.stderr, result


@pytest.mark.parametrize(
    "fault, marks",
    [
        ("race_in_thread", ["write", "read"]),
        ("deadlock", ["wait", "lock wanted", "lock taken"]),
        ("mismatch", ["sync", "broadcast"]),
        ("no_such_pe", ["no such PE"]),
        ("use_after_free", ["stale put", "free"]),
        ("crash", ["crash"]),
    ],
)
def test_each_kind_of_finding_names_its_lines(run_python, place, fault, marks):
    result = run_python("faults.py", fault, options=CHECK)
    assert result.status != 0, result
    for mark in marks:
        assert f" {place('faults.py', mark)}" in result.stderr, result
    assert "shmem4py" not in result.stderr and "threading.py" not in result.stderr, result


def test_a_path_with_spaces_and_accents_reaches_the_sarif_file(oriel, run_python, place, tmp_path):
    program = tmp_path / "my é: shmem4py" / "faults.py"
    program.parent.mkdir()
    shutil.copy(oriel.root / "ctest/python/programs/faults.py", program)
    options = [*CHECK, "--report", tmp_path / "out.sarif"]
    result = run_python(program, "no_such_pe", options=options, cwd=tmp_path)
    line = place("faults.py", "no such PE")
    assert f"at my é: shmem4py/{line}\n" in result.stderr, result
    (finding,) = json.loads((tmp_path / "out.sarif").read_text())["runs"][0]["results"]
    location = finding["locations"][0]["physicalLocation"]
    assert location["artifactLocation"]["uri"].endswith("faults.py")
    assert line.endswith(f":{location['region']['startLine']}")


def test_a_suppression_can_name_a_python_function(run_python, tmp_path):
    (tmp_path / "known").write_text("race:write\n")
    run_python("faults.py", "race", options=[*CHECK, "--suppress", tmp_path / "known"]).ok()


def test_a_time_out_names_the_line_of_each_pe_and_no_thread_of_numpy(run_python, place):
    result = run_python("faults.py", "hang", options=["--timeout", 10])
    assert result.status == 124, result
    assert f" at {place('faults.py', 'hang in a call')}\n" in result.stderr, result
    assert f" at {place('faults.py', 'hang in Python')}\n" in result.stderr, result
    assert ": thread " not in result.stderr, result


def test_sigterm_names_the_line_of_a_thread_that_has_the_gil(run_python, place):
    result = run_python("faults.py", "terminated", options=CHECK)
    assert result.status == 124, result
    assert f" at {place('faults.py', 'terminated')}\n" in result.stderr, result


def test_strict_passes_and_the_summary_says_what_numpy_hides(run_python):
    result = run_python("faults.py", "correct", options=[*CHECK, "--strict"]).ok()
    heading, gap = result.stderr.splitlines()
    assert heading.endswith("warning: this went unchecked:")
    assert gap.startswith("    NumPy's own reads and writes")


def test_strict_passes_with_the_systems_python_too(oriel, python_env):
    """Debian's has no symbol table, and the checker cannot watch its malloc."""
    path = f"{python_env['PYTHONPATH']}:{sysconfig.get_path('platlib')}"
    env = {**python_env, "PYTHONPATH": path}
    if oriel.execute("env", "/usr/bin/python3", "-c", "import _cffi_backend", env=env).status:
        pytest.skip("the system's Python cannot use this one's packages")
    program = oriel.root / "ctest/python/programs/faults.py"
    oriel.run("/usr/bin/python3", program, "correct", options=["--strict"], env=env).ok()


def test_asking_for_a_line_keeps_the_exception_that_is_under_way(run_python):
    result = run_python("faults.py", "free_during_exception", options=CHECK).ok()
    assert result.stdout == "caught\n" * 2


def test_a_profile_keeps_lines_apart_also_under_the_checker(run_python, place, tmp_path):
    options = ["--profile", tmp_path, *CHECK, "--keep-going"]
    result = run_python("faults.py", "two_loops", options=options, simulate_hosts=2)
    assert f"in shmem_long_put at {place('faults.py', 'write')}\n" in result.stderr, result
    sites = json.loads((tmp_path / "summary.json").read_text())["sites"]
    puts = {
        site["line"]["place"]: site["calls"]
        for site in sites
        if site["routine"] == "shmem_long_put"
    }
    assert puts == {place("faults.py", "write"): 60, place("faults.py", "second loop"): 14}
