"""oshgrade, on a class whose submissions go wrong in every way."""

import csv
import json
import sys

import pytest

from harness import needs, shmem4py

pytestmark = pytest.mark.once

ASSIGNMENT = """\ufeffPEs = 3\r
Time-Limit = 30\r
seeds = 2\r
input = "7"\r
arguments = "'two words'"\r
files = ["given.h"]\r
flags = "-DSCALE=0.1"\r
ignore = "seconds"\r
output_file = "expected output.txt"\r
"""
PROGRAM = """#include <shmem.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
#include "given.h"
static int given, word;
int main(int argc, char **argv) {
    shmem_init();
    int me = shmem_my_pe(), threads = 0;
    if (argc < 2 || strcmp(argv[1], "two words") || (me == 0 && scanf("%d", &given) != 1)) return 3;
#pragma omp parallel reduction(+ : threads)
    threads++;
    BODY
    if (me == 0) printf("%d seconds\\nResult: %.9f\\n", getpid(), given * threads * SCALE + OFFSET);
    shmem_finalize();
}
"""
BODIES = {
    "right one.c": "",
    "=1+1.CPP": "",
    "-racy.c": "shmem_int_p(&word, me, 0);",
    "racy on three.c": "if (me > 0) shmem_int_p(&word, me, 0);",
    "off by one.c": "given++;",
    "broken.c": "not C <b>",
    "crash.c": "raise(SIGSEGV);",
    "group signal.c": "kill(0, SIGKILL);",
    "flood.c": 'for (;;) printf("%4000d\\n", 1);',
}
FORTRAN = {
    "a_main.f90": """program main
use shmem
use values
call shmem_init()
if (shmem_my_pe() == 0) print *, 'result:', answer
call shmem_finalize()
end""",
    "z_values.F90": "module values\nreal(8) :: answer = 1.4d0\nend module",
}
PYTHON = "from shmem4py import shmem\nif shmem.my_pe() == 0: print('result: 1.4')"


@pytest.fixture(scope="module")
def oshgrade(oriel):
    if oriel.sanitize:
        pytest.skip("students' programs are built without the sanitizer")

    def run(*words, env=None, cwd=None):
        command = oriel.build / "bin" / "oshgrade"
        return oriel.execute(sys.executable, command, *words, env=env, cwd=cwd, timeout=600)

    return run


def write_class(folder, files, assignment=ASSIGNMENT):
    (folder / "task.toml").write_text(assignment)
    (folder / "given.h").write_text("#define OFFSET 1e-8")
    (folder / "expected output.txt").write_text("\r\nresult:   1.4\r\n")
    for name, text in files.items():
        (folder / "the class" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "the class" / name).write_text(text)


def verdicts_in(folder):
    with (folder / "grades" / "grades.csv").open(encoding="utf-8-sig") as file:
        return {row["submission"]: (row["score"], row["verdict"]) for row in csv.DictReader(file)}


@pytest.fixture(scope="module")
def graded(oshgrade, oriel, tmp_path_factory):
    if not (oriel.build / "bin" / "oshfort").exists():
        needs.unavailable("this build has no Fortran interface")
    folder = tmp_path_factory.mktemp("a course")
    files = {name: PROGRAM.replace("BODY", body) for name, body in BODIES.items()}
    files |= {f"fortran/src/{name}": text for name, text in FORTRAN.items()}
    files |= {"fortran/._a_main.f90": "attributes", "python.py": PYTHON, "late.zip": "PK"}
    write_class(folder, files)
    path = f"{sys.prefix}/bin:/usr/bin:/bin"
    env = {"PYTHONPATH": shmem4py.for_build(oriel.build), "PATH": path}
    return folder, oshgrade("task.toml", "the class", cwd=folder, env=env).ok()


def test_each_submission_gets_its_verdict(graded):
    folder, result = graded
    verdicts = verdicts_in(folder)
    assert verdicts.pop("late")[1].startswith("skipped: it has no C, C++, Fortran or Python")
    assert verdicts == {
        **dict.fromkeys(("right one", "'=1+1", "fortran", "python"), ("1", "passes")),
        **dict.fromkeys(("'-racy", "racy on three"), ("0", "has a finding")),
        "off by one": ("0", "wrong output"),
        "broken": ("0", "does not compile"),
        "crash": ("0", "crashes"),
        "group signal": ("0", "fails"),
        "flood": ("0", "prints too much"),
    }
    assert len(result.stdout.splitlines()) == 12

    reports = folder / "grades" / "reports"
    racy = (reports / "racy on three" / "report.txt").read_text()
    assert "racy on three.c:14" in racy and "oshrun -np 3 --check PROGRAM 'two words'" in racy
    assert "race on" in (reports / "racy on three" / "test-1.html").read_text()
    wrong = (reports / "off by one" / "report.txt").read_text()
    assert "should be 'result:   1.4', but the program printed 'Result: 1.6" in wrong
    broken = json.loads((reports / "broken" / "results.json").read_text())
    assert "not C <b>" in broken["output"] and broken["output_format"] == "text"
    assert [(t["score"], t["max_score"], t["status"]) for t in broken["tests"]] == [
        (0, 1, "failed")
    ]


def test_a_hang_fails_one_test_of_a_gradescope_submission(oshgrade, tmp_path):
    source = """#include <shmem.h>
    #include <unistd.h>
    int main(int argc, char **argv) { shmem_init(); if (argc > 1) sleep(100); shmem_finalize(); }"""
    tests = "[[test]]\narguments = 'hang'\ntime_limit = 2\n[[test]]\npoints = 2.5"
    write_class(tmp_path, {"main.c": source}, f"pes = 2\nseeds = 0\noutput = ''\n{tests}")
    oshgrade("--one", "--output", "out", "task.toml", "the class", cwd=tmp_path).ok()
    results = json.loads((tmp_path / "out" / "results.json").read_text())
    assert results["score"] == 2.5
    assert [test["output"].split("\n")[0] for test in results["tests"]] == [
        "takes too long",
        "passes",
    ]


@pytest.mark.parametrize("key", ["seeds", "schedules"])
def test_seeds_and_schedules_are_run(oshgrade, tmp_path, key):
    setting = {"seeds": "ORIEL_CHAOS", "schedules": "ORIEL_SCHEDULE"}[key]
    source = f"""#include <shmem.h>
    #include <stdlib.h>
    int main(void) {{
        shmem_init();
        shmem_finalize();
        return getenv("{setting}") && atoi(getenv("{setting}")) == 2;
    }}"""
    counts = {"seeds": 0, "schedules": 0, key: 2}
    lines = [f"{name} = {count}" for name, count in counts.items()]
    write_class(tmp_path, {"a.c": source}, "\n".join([*lines, "pes = 2", "output = ''"]))
    oshgrade("task.toml", "the class", cwd=tmp_path).ok()
    option = {"seeds": "--chaos=2", "schedules": "--schedule=2"}[key]
    assert option in (tmp_path / "grades" / "reports" / "a" / "report.txt").read_text()


@pytest.mark.parametrize(
    ("assignment", "message"),
    [
        ("pes = 2", "test 1: give the expected output"),
        ("output = 'x'\ntolerence = 1", "no key 'tolerence'; did you mean tolerance?"),
        ("output = 'x'\npes = [2, 0]", "pes is [2, 0], but takes a whole number from 1"),
        ("output = 'x'\nignore = '('", "takes a regular expression"),
        ("output_file = 'absent'", "cannot read absent"),
        ("[[test]]\nflags = '-O2'", "flags must come before the first [[test]]"),
        ("[test]\noutput = 'x'", "takes tables that each start with [[test]]"),
        ("output = x", "task.toml is not TOML"),
    ],
)
def test_a_bad_assignment_is_explained(oshgrade, tmp_path, assignment, message):
    write_class(tmp_path, {"a.c": ""}, assignment)
    result = oshgrade("task.toml", "the class", cwd=tmp_path)
    assert result.status == 2 and message in result.stderr, result
    assert not (tmp_path / "grades").exists()
