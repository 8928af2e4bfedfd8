"""oshrun with a list of sizes, the ends of a predicted job, and --calibrate."""

import re

import pytest

SOURCE = "ctest/simulate/programs/scaling.c"
NETWORK = "latency=1s,bandwidth=1G"

pytestmark = pytest.mark.once


def predict(oriel, sizes, *args, options=()):
    program = oriel.compile(SOURCE, "-pthread")
    return oriel.execute(oriel.oshrun, "-np", sizes, "--predict", NETWORK, *options, program, *args)


def rows_of(result):
    """PEs, hosts, seconds and efficiency."""
    row = r"^ *(\d+) +(\d+) +([\d.]+) s +[\d.]+ +(\d+)%  [#.]+$"
    return [tuple(map(float, found)) for found in re.findall(row, result.ok().stdout, re.M)]


def line_with(oriel, mark):
    lines = (oriel.root / SOURCE).read_text().splitlines()
    (number,) = (n for n, line in enumerate(lines, 1) if line.endswith(f"/* {mark} */"))
    return f"scaling.c:{number}"


def test_hosts_keep_their_size_and_a_good_curve_blames_no_line(oriel):
    result = predict(oriel, "4, 1,2", options=["--simulate-hosts", 2])
    expected = [(1, 1, 800, 100), (2, 1, 400, 100), (4, 2, 202, 99)]
    assert rows_of(result) == [pytest.approx(row, abs=0.9) for row in expected]
    assert "No line stops the scaling up to 4 PEs." in result.stdout


def test_the_line_is_the_cause_and_not_the_barrier_where_the_others_wait(oriel):
    result = predict(oriel, "1,4", "gets")
    assert rows_of(result)[1] == pytest.approx((4, 4, 404, 50), abs=2.9)
    assert re.search(rf"lost in shmem_long_g at \S*{line_with(oriel, 'the gets')}\b", result.stdout)


def test_serial_work_is_named_and_is_no_loss_in_weak_scaling(oriel):
    line = line_with(oriel, "the barrier")
    strong = predict(oriel, "1,2", "serial").ok()
    assert re.search(rf"the computing before shmem_barrier_all at \S*{line}\b", strong.stdout)
    weak = predict(oriel, "1,2", "serial", options=["--weak-scaling"])
    assert rows_of(weak)[1][3] == 133


@pytest.mark.parametrize("ending", ["finalize", "no_finalize", "global_exit"])
def test_every_ending_gives_the_time(oriel, ending):
    result = predict(oriel, 2, ending).ok()
    times = re.findall(r"predicted time: ([\d.]+) s for 2 PEs on 2 hosts", result.stderr)
    assert [float(time) for time in times] == [pytest.approx(402, abs=0.9)], str(result)


def test_a_run_that_leaves_the_schedule_ends_well_but_predicts_nothing(oriel):
    result = predict(oriel, 2, "thread").ok()
    assert "a second thread makes OpenSHMEM calls" in result.stderr
    assert "there is no prediction" in result.stderr and "predicted time" not in result.stderr
    series = predict(oriel, "1,2", "thread")
    assert series.status == 1 and "there is no curve" in series.stderr


@pytest.mark.parametrize(
    "words, message",
    [
        (["-np", "1,2", "true"], "a list of sizes needs --predict"),
        (["-np", "1,x", "--predict=ethernet", "true"], "a size in -np is 'x'"),
        (["-np", "1,2", "--predict=ethernet", "--profile=p", "true"], "takes one size"),
        (["--predict", "-np", "2", "true"], "--predict needs a network"),
        (["--calibrate"], "one PE on each of two hosts"),
    ],
)
def test_a_wrong_command_is_refused(oriel, words, message):
    result = oriel.execute(oriel.oshrun, *words)
    assert result.status != 0 and message in result.stderr, str(result)


def test_a_calibration_is_a_file_for_predict(oriel, tmp_path):
    figures = oriel.execute(oriel.oshrun, "--calibrate", "--simulate-hosts=2", timeout=180).ok()
    (tmp_path / "figures").write_text(figures.stdout)
    assert "rdma = off" in figures.stdout
    result = oriel.run(
        oriel.compile(SOURCE, "-pthread"), options=["--predict", tmp_path / "figures"]
    )
    assert "predicted time: 40" in result.ok().stderr
