"""A program gets its input and its arguments whole, whichever launcher starts it."""

import hashlib
import json
import random
import sys

import pytest

from harness import hosts

ON_HOSTS = pytest.mark.hosts
# PE 0 starts late, so that the launcher's pipe would fill.
READER = '[ "$PMI_RANK$OMPI_COMM_WORLD_RANK" != 0 ] || sleep 0.2; exec sha256sum'
NOTHING = hashlib.sha256().hexdigest()


@pytest.fixture(autouse=True)
def known_launcher(oriel):
    if oriel.mpi == "other":
        pytest.skip("oshrun leaves input and arguments to this launcher")


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    file = tmp_path_factory.mktemp("input") / "20 MB"
    file.write_bytes(random.Random(1).randbytes(20_000_000))
    return file


def in_shell(oriel, script, file, *words, **how):
    """In `script`, $0 is the file and "$@" is the oshrun command."""
    on_hosts = hosts.command(2) if "node2" in " ".join(map(str, words)) else []
    return oriel.execute(*on_hosts, "bash", "-c", script, file, oriel.oshrun, *words, **how)


@pytest.mark.parametrize(
    ("script", "options"),
    [
        ('"$@" <"$0"', "-np 2"),
        pytest.param('cat "$0" | "$@"', "-np 2", marks=pytest.mark.sanitize),
        ('"$@" <"$0"', "-np 2 --tag-output"),
        pytest.param('"$@" <"$0"', "-H node1,node2", marks=ON_HOSTS),
        pytest.param('cat "$0" | "$@"', "-H node2,node1 --tag-output", marks=ON_HOSTS),
    ],
)
def test_pe_0_reads_all_of_a_large_input_and_the_others_none(oriel, large, script, options):
    result = in_shell(oriel, script, large, *options.split(), "sh", "-c", READER).ok()
    tags = ("[0] ", "[1] ") if "tag" in options else ("", "")
    digests = hashlib.sha256(large.read_bytes()).hexdigest(), NOTHING
    expected = {f"{tag}{digest}  -" for tag, digest in zip(tags, digests, strict=True)}
    assert (set(result.stdout.splitlines()), result.stderr) == (expected, "")


@pytest.mark.parametrize("options", ["-np 2", pytest.param("-H node2,node1", marks=ON_HOSTS)])
@pytest.mark.parametrize(
    "script",
    ['"$@" <"$0"', 'yes | "$@"', 'mkfifo silent && "$@" <>silent'],
    ids=["file", "endless", "silent"],
)
def test_a_program_need_not_read_its_input(oriel, large, tmp_path, script, options):
    ring = oriel.compile("ctest/commands/programs/ring.c")
    result = in_shell(oriel, script, large, *options.split(), ring, cwd=tmp_path).ok()
    assert (result.stdout, result.stderr) == ("ring of 2\n", "")


def test_a_sudden_end_keeps_its_status_while_input_waits(oriel, large):
    program = oriel.compile("ctest/commands/programs/last_words.c")
    result = in_shell(oriel, '"$@" <"$0"', large, "-np", 2, program, "global_exit")
    assert (result.status, result.stdout.count("no newline")) == (3, 2), str(result)


def test_input_comes_as_it_is_written_and_errors_pass_unchanged(oriel, tmp_path):
    """Each side waits for the other, so input that was held back would hang the job."""
    program = r'read a; printf "\036oriel \036%s\n" "$a" >&2; read b; echo "$b"; seq 50000 >&2'
    script = """: >"$0"
    { echo one; until grep -q one "$0"; do sleep 0.05; done; echo two; } | "$@" 2>"$0" """
    errors = tmp_path / "errors"
    result = in_shell(oriel, script, errors, "-np", 1, "sh", "-c", program).ok()
    assert result.stdout == "two\n"
    assert errors.read_text().split("\n") == ["\036oriel \036one", *map(str, range(1, 50001)), ""]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells of a parent's death")
@pytest.mark.parametrize("signal", ["TERM", "KILL"])
def test_a_signal_to_oshrun_ends_a_job_with_input_and_a_tool(oriel, large, tmp_path, signal):
    script = f""""$@" <"$0" >out &
    until [ -s out ]; do sleep 0.05; done
    kill -{signal} $!; wait $!; pe=$(head -1 out)
    while ps -o state= -p "$pe" | grep -qv Z; do sleep 0.05; done"""
    job = ["-np", 1, "--check", "sh", "-c", "echo $$; exec sleep 50"]
    in_shell(oriel, script, large, *job, cwd=tmp_path, env={"TMPDIR": tmp_path}, timeout=30).ok()


ARGUMENTS = {
    "many": [f"input file {number}.txt" for number in range(12000)],
    "odd": ["", "%", "%,", "_", ",%%", "a\nb", "é" * 50000, '"q"', "\\", "&", "--long", ""],
    "mca": ["--mca", "oriel_a", "1", "-gmca", "oriel_b", "1", "--pmixmca", "oriel_c", "1"],
    "prte": ["--prtemca", "plm", "absent", "--map-by", "x", "--mca"],
}
REPORTER = """import json, os, sys
obeyed = [name for name in os.environ if "MCA_oriel" in name]
json.dump([sys.argv[2:], obeyed], open(sys.argv[1], "w"))"""


@pytest.mark.sanitize
@pytest.mark.parametrize("kind", ARGUMENTS)
def test_arguments_belong_to_the_program_alone(oriel, tmp_path, kind):
    (tmp_path / "reporter.py").write_text(REPORTER)
    part = ["-np", 1, sys.executable, "reporter.py"]
    first, second = ARGUMENTS[kind], ["--other", "part"]
    job = [*part, "first", *first, ":", *part, "second", *second]
    oriel.execute(oriel.oshrun, *job, cwd=tmp_path).ok()
    assert json.loads((tmp_path / "first").read_text()) == [first, []]
    assert json.loads((tmp_path / "second").read_text()) == [second, []]


@pytest.mark.hosts
def test_many_arguments_reach_another_host(oriel):
    job = ["-H", "node2", "sh", "-c", 'echo $# "${2000}"', "sh", *range(1, 2001)]
    assert oriel.execute(*hosts.command(2), oriel.oshrun, *job).ok().stdout == "2000 2000\n"
