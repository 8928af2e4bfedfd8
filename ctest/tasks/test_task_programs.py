"""ISx, UTS and the task benchmarks. Each checks its own result too."""

import re

import pytest

PUBLISHED = {"T1": ["4130071", "3305118", "10"], "T3": ["4112897", "3599034", "1572"]}
UTS_VARIANTS = ["flat", "openmp", "openmp-tasks", "async"]
THREADS = {"ORIEL_WORKERS": "2", "OMP_WAIT_POLICY": "passive"}


def uts(oriel):
    main, *rest = sorted(
        (oriel.root / "examples/apps/uts").glob("*.c"), key=lambda file: file.name != "main.c"
    )
    guard = (oriel.root / "ctest/tasks/programs/undeferred_parents.c", "-Wl,--wrap=GOMP_task")
    return oriel.compile(main, *rest, *guard, "-O2", "-fopenmp", "-lcrypto", "-lm")


def rows(result):
    return {line.split()[0]: line.split()[1:] for line in result.ok().stdout.splitlines()[2:]}


def assert_counts(found, tree):
    assert {name: row[:3] for name, row in found.items()} == dict.fromkeys(
        UTS_VARIANTS, PUBLISHED[tree]
    )


@pytest.mark.parametrize("tree", PUBLISHED)
def test_uts_finds_the_published_counts(oriel, path, tree):
    found = rows(oriel.run(uts(oriel), "--tree", tree, path=path, env=THREADS))
    assert_counts(found, tree)
    assert all(row[-1] != "100%" for row in found.values()), "one PE did all the work"


@pytest.mark.once
@pytest.mark.parametrize(("pes", "tree", "comm"), [(1, "T3", "auto"), (5, "T1", "offload")])
def test_uts_on_other_numbers_of_pes(oriel, pes, tree, comm):
    env = {**THREADS, "ORIEL_TASK_COMM": comm}
    assert_counts(rows(oriel.run(uts(oriel), "--tree", tree, pes=pes, env=env)), tree)


@pytest.mark.sanitize
def test_isx_sorts(oriel, path):
    isx = oriel.compile("examples/apps/isx.c", "-fopenmp")
    found = rows(oriel.run(isx, "--key-bits", 14, "--rounds", 1, pes=3, path=path, env=THREADS))
    keys = {name: int(row[0]) for name, row in found.items()}
    assert keys == {"flat": 3 << 14, "openmp": 6 << 14, "tasks": 6 << 14}


@pytest.mark.once
def test_the_benchmarks_run(oriel):
    fibonacci = oriel.compile("examples/benchmarks/tasks/fibonacci.c", "-fopenmp")
    result = oriel.run(fibonacci, "--n", 15, "--rounds", 1, pes=1, env=THREADS).ok()
    assert "1972 tasks on 2 workers" in result.stdout

    latency = oriel.compile("examples/benchmarks/tasks/latency.c")
    result = oriel.run(latency, "--samples", 10).ok()
    assert re.findall(r"(\d+) other conditions: median", result.stdout) == ["0", "1000"]
