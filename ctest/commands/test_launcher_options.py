"""The same oshrun command line does the same on every MPI."""

import os
import re
import shlex
import sys
from pathlib import Path

import pytest

from harness import hosts

REPORT = 'echo "$PMI_RANK$OMPI_COMM_WORLD_RANK $(hostname) $WORD"'
HOST_FILES = {
    "colons": b"node1:1\nnode2:2\n",
    "slots": b"node1 slots=1\nnode2 slots=2 max_slots=4\n",
    "repeated": b"node1\nnode2\nnode2",
    "saved": b"\xef\xbb\xbf# mine\r\n\r\n  node1 : 1  # old\r\n\tnode2\tslots = 2 \r\n\r\n",
}

# The options, and the host of each PE in turn. PROGRAM stands for the program of an earlier part.
PLACEMENTS = [
    ("-np 3 -H node1:1,node2:2", "122"),
    ("-np 3 --host node2:2,node1:1", "221"),
    ("-np 5 -hosts node1:2,node2:1", "11211"),
    ("-np 3 --host=node1,node2", "112"),
    ("-np 2 -host node2", "22"),
    ("-np 2 -H localhost", "11"),
    ("-H localhost,node2", "12"),
    ("-H node2,127.0.0.1:2", "211"),
    ("-H localhost -np 1 PROGRAM : -H node2 -np 1", "12"),
    ("-np 3 -H node2:1,10.77.0.1:2", "211"),
    ("-H node1:1 -H node2:2", "122"),
    ("-np 3 -f colons", "122"),
    ("-np 3 --hostfile slots", "122"),
    ("-np 3 -machinefile repeated", "122"),
    ("--hostfile saved", "122"),
    ("-np 3 -ppn 1 -f colons", "121"),
    ("-np 3 -npernode 2 -f repeated", "112"),
    ("-N 2 -H node1,node2", "1122"),
    ("-np 2 --map-by ppr:1:node -H node1:4,node2:4", "12"),
    ("-np 4 --map-by node -H node1:2,node2:2", "1212"),
    ("-np 4 --map-by node -H node1:1,node2:3", "1222"),
    ("-np 3 --oversubscribe --allow-run-as-root", "111"),
    ("-np 2 -N 2", "11"),
    ("-np 2 --map-by node", "11"),
    ("-np 2 --bind-to core -H node1,node2", "12"),
    ("-H node1:2,node2:1 -np 1 PROGRAM : -np 2", "112"),
    ("-H node2 -np 1 PROGRAM : -H node1 -np 2", "211"),
]


@pytest.fixture(autouse=True)
def known_launcher(oriel):
    if oriel.mpi == "other":
        pytest.skip("oshrun passes every option to this launcher as it is")


def reports(oriel, options, **how):
    words = shlex.split(f"{options} PROGRAM".replace("PROGRAM", shlex.join(["sh", "-c", REPORT])))
    result = oriel.execute(*hosts.command(2), oriel.oshrun, *words, **how).ok()
    return [line.split(" ", 2) for line in sorted(result.stdout.splitlines())]


@pytest.mark.hosts
@pytest.mark.parametrize(("options", "expected"), PLACEMENTS)
def test_each_pe_runs_on_its_host(oriel, tmp_path, options, expected):
    for name, text in HOST_FILES.items():
        (tmp_path / name).write_bytes(text)
    found = [(pe, host) for pe, host, _ in reports(oriel, options, cwd=tmp_path)]
    assert found == [(str(pe), f"node{number}") for pe, number in enumerate(expected)]


@pytest.mark.hosts
@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("-np 2 -x WORD", ["exported"] * 2),
        ("-np 2 -x 'WORD=a b=c'", ["a b=c"] * 2),
        ("-genv WORD 'a b' -np 1 PROGRAM : -np 1", ["a b"] * 2),
        ("-np 2 -genv WORD=a", ["a"] * 2),
        ("-np 1 -env WORD a PROGRAM : -np 1 -x WORD=b", ["a", "b"]),
    ],
)
def test_variables_reach_every_host(oriel, tmp_path, options, expected):
    found = reports(oriel, f"-H node1,node2 {options}", env={"WORD": "exported"}, cwd=tmp_path)
    assert [word for _, _, word in found] == expected


@pytest.mark.hosts
def test_pes_may_exit_at_once(oriel):
    """A race in Open MPI 5's launcher, so it takes several jobs to show."""
    script = 'for job in 1 2 3 4 5 6; do "$0" -H node2:16 true || exit; done'
    oriel.execute(*hosts.command(2), "sh", "-c", script, oriel.oshrun, timeout=30).ok()


# Lines that come in pieces, an empty one, a long one, a flood of short ones, and one with no end.
PRINTER = """printf 'PE '; sleep 0.1; echo $PMI_RANK$OMPI_COMM_WORLD_RANK; echo
printf '%09000d\\n' 7; seq 9000 >&2 & seq 9000; wait; printf end"""


@pytest.mark.parametrize(
    ("options", "host_count"),
    [
        ("--tag-output -np 2", 1),
        ("-np 1 PROGRAM : -l -np 1", 1),
        pytest.param("-prepend-rank -H node1,node2", 2, marks=pytest.mark.hosts),
    ],
)
def test_output_is_tagged_by_pe(oriel, options, host_count):
    words = shlex.split(f"{options} PROGRAM".replace("PROGRAM", shlex.join(["sh", "-c", PRINTER])))
    result = oriel.execute(*(hosts.command(2) if host_count > 1 else []), oriel.oshrun, *words).ok()
    numbers = [str(number) for number in range(1, 9001)]
    for pe in (0, 1):
        out, err = (re.findall(rf"(?m)^\[{pe}\] (.*)\n", s) for s in (result.stdout, result.stderr))
        assert out == [f"PE {pe}", "", "7".zfill(9000), *numbers, "end"] and err == numbers
    assert result.stdout.count("\n") == 2 * len(out)


@pytest.mark.parametrize(("ending", "status"), [("global_exit", 3), ("error", 1)])
def test_tagged_output_survives_a_sudden_end(oriel, ending, status):
    program = oriel.compile(Path(__file__).parent / "programs" / "last_words.c")
    result = oriel.run(program, ending, options=["--tag-output"])
    assert result.status == status, str(result)
    assert sorted(result.stdout.splitlines()) == ["[0] no newline", "[1] no newline"]
    assert ("[0] oriel: PE 0: shmem_long_p" in result.stderr) == (ending == "error")


def test_a_signal_to_oshrun_ends_a_job_with_tagged_output(oriel, tmp_path):
    script = """"$0" -l -np 1 sh -c 'echo $$; exec sleep 50' >out &
    until [ -s out ]; do sleep 0.05; done
    kill $!; wait $!; pe=$(cut -c5- out)
    while ps -o state= -p "$pe" | grep -qv Z; do sleep 0.05; done"""
    oriel.execute("sh", "-c", script, oriel.oshrun, cwd=tmp_path, timeout=20).ok()


@pytest.mark.skipif(not hasattr(os, "sched_getaffinity"), reason="cannot ask for a binding here")
@pytest.mark.parametrize("unit", ["hwthread", "none"])
def test_binding_allows_more_pes_than_cores(oriel, unit):
    cores = len(os.sched_getaffinity(0))
    pes = min(cores + 1, 17)
    probe = [
        sys.executable,
        "-ISc",
        "import os; os.write(1, b'%d ' % len(os.sched_getaffinity(0)))",
    ]
    output = oriel.run(*probe, pes=pes, options=["--bind-to", unit]).ok().stdout
    assert output.split() == [str(cores if unit == "none" else 1)] * pes


@pytest.mark.once
@pytest.mark.parametrize(
    ("text", "message"),
    [
        (b"a\n\nb slots=many\n", "hosts, line 3: the count of b is 'many'"),
        (b"a b\n", "hosts, line 1: cannot read 'b'"),
        (b"a slot=2\n", "hosts, line 1: cannot read 'slot=2'"),
        (b"a,2\n", "hosts, line 1: 'a,2' is not a host"),
        (b"# none\n", "names no host"),
        (b"a slots=1 max_slots=2\n", "3 PEs would exceed"),
    ],
)
def test_a_bad_host_file_names_the_cause(oriel, tmp_path, text, message):
    (tmp_path / "hosts").write_bytes(text)
    result = oriel.execute(oriel.oshrun, "--show", "-np", 3, "-f", "hosts", "true", cwd=tmp_path)
    assert (result.status, result.stdout) == (2, "") and message in result.stderr


def test_a_host_file_with_a_launchers_own_fields_passes_to_it(oriel, tmp_path):
    (tmp_path / "hosts").write_text("a:2 ifhn=a-fast\n")
    result = oriel.execute(oriel.oshrun, "--show", "-f", "hosts", "true", cwd=tmp_path).ok()
    assert result.stdout.split()[-2:] == ["hosts", "true"]
