"""oshrun, and the other ways to start a program."""

import os
import shlex
import shutil
import sys

import pytest

from harness import needs

ODD_ARGUMENTS = ["--check", "-np", "7", "--help", "two  words", "", "it's", '"$x" `y` *', "é"]


@pytest.fixture(scope="module")
def ring(oriel):
    return oriel.compile("ctest/commands/programs/ring.c")


def shown(oriel, *words, **how):
    return shlex.split(oriel.execute(oriel.oshrun, "--show", *words, **how).ok().stdout)


def settings_of_pes(oriel, ring, *names, **how):
    script = '"$0" >/dev/null 2>&1; echo ' + "/".join(f'"${name}"' for name in names)
    return oriel.run("sh", "-c", script, ring, **how).ok().stdout.splitlines()


@pytest.mark.sanitize
def test_more_pes_than_cores_get_their_own_arguments(oriel, ring):
    pes = min(os.cpu_count() + 1, 17)
    result = oriel.run(ring, *ODD_ARGUMENTS, pes=pes).ok()
    assert result.stdout.splitlines() == [f"ring of {pes}", *(f"[{a}]" for a in ODD_ARGUMENTS)]


@pytest.mark.sanitize
def test_plain_mpiexec_and_no_launcher_work_too(oriel, ring):
    assert oriel.execute(oriel.mpiexec, "-n", 2, ring).ok().stdout == "ring of 2\n"
    assert oriel.execute(ring).ok().stdout == "ring of 1\n"


def test_parts_joined_by_a_colon_are_one_job(oriel, ring):
    result = oriel.execute(oriel.oshrun, "-n", 1, ring, "first", ":", "-np", 2, ring, "second")
    assert result.ok().stdout == "ring of 3\n[first]\n"


def test_a_launcher_that_starts_separate_jobs_is_noticed(oriel, ring, tmp_path):
    """Such a launcher belongs to another MPI, so each process believes that it is alone."""
    launcher, oshrun = tmp_path / "mpiexec", tmp_path / "bin" / "oshrun"
    launcher.write_text('#!/bin/sh\nfor last; do :; done\n"$last"\n"$last"\n')
    oshrun.parent.mkdir()
    oshrun.write_text(oriel.oshrun.read_text().replace(oriel.mpiexec, str(launcher)))
    (tmp_path / "lib").symlink_to(oriel.build / "lib")
    launcher.chmod(0o755)
    result = oriel.execute("bash", oshrun, "-np", 2, ring)
    assert result.status != 0 and result.stdout == ""
    assert "launcher" in result.stderr


def test_the_other_mpis_launcher_is_noticed(oriel, ring):
    launcher = "mpiexec.mpich" if oriel.mpi == "openmpi" else "mpiexec.openmpi"
    needs.tools(launcher)
    env = {"OMPI_MCA_rmaps_base_oversubscribe": "1"}
    result = oriel.execute(launcher, "-n", 2, ring, env=env)
    assert result.status != 0 and result.stdout == ""
    assert f"{oriel.mpiexec} -n 2 PROGRAM" in result.stderr


@pytest.mark.parametrize(
    ("env", "runs"),
    [
        ({"SLURM_STEP_NUM_TASKS": "3"}, False),
        ({"SLURM_STEP_NUM_TASKS": "3", "ORIEL_EXPECT_PES": "1"}, True),
        ({"SLURM_STEP_NUM_TASKS": "3", "SLURM_PTY_PORT": "1"}, True),
        ({"SLURM_STEP_NUM_TASKS": "1"}, True),
        ({"SLURM_NTASKS": "3", "SLURM_PROCID": "0"}, True),
    ],
    ids=["srun", "asked for", "interactive shell", "one task", "batch script"],
)
def test_one_pe_runs_only_on_purpose(oriel, ring, env, runs):
    result = oriel.execute(ring, env=env)
    assert (result.status == 0, result.stdout) == (runs, "ring of 1\n" * runs)
    assert ("srun started 3 processes" in result.stderr) != runs


@pytest.mark.hosts
def test_a_job_on_two_hosts_prints_nothing_of_its_own(oriel, ring):
    result = oriel.run(ring, hosts=(1, 1)).ok()
    assert (result.stdout, result.stderr) == ("ring of 2\n", "")


def test_status_and_input_pass_through(oriel):
    script = 'read -r line; echo "$line"; exit 5'
    result = oriel.execute(oriel.oshrun, "-np", 1, "sh", "-c", script, stdin="typed\n")
    assert (result.status, result.stdout.splitlines()[0]) == (5, "typed")


def test_options_become_settings(oriel, ring):
    names = ("ORIEL_CHECK", "ORIEL_CHAOS", "ORIEL_EXPECT_PES")
    assert settings_of_pes(oriel, ring, *names, options=["--check", "--chaos=7"]) == ["on/7/2"] * 2
    assert settings_of_pes(oriel, ring, *names, options=["--chaos"], pes=1) == ["/random/1"]
    assert settings_of_pes(oriel, ring, *names, options=["--chaos", "8", "--check=off"], pes=1) == [
        "off/8/1"
    ]


@pytest.mark.hosts
def test_settings_reach_other_hosts_in_every_part_of_a_job(oriel, ring):
    env = {"SHMEM_SYMMETRIC_SIZE": "1 M", "SMA_DEBUG": "it's; $x"}
    script = 'echo "$(hostname)/$SHMEM_SYMMETRIC_SIZE/$SMA_DEBUG/$ORIEL_CHECK/$ORIEL_EXPECT_PES"'
    part = ["-np", 1, "sh", "-c", f'"$0" >/dev/null && {script}', ring]
    hosts = [oriel.root / "scripts" / "hosts", 2]
    command = [*hosts, oriel.oshrun, "--check", "--host", "node1:1,node2:1", *part, ":"]
    lines = oriel.execute(*command, *part, env=env).ok().stdout.splitlines()
    assert sorted(lines) == [f"node{n}/1 M/it's; $x/on/2" for n in (1, 2)]


@pytest.mark.skipif(not hasattr(os, "sched_getaffinity"), reason="cannot ask for a binding here")
def test_a_pe_is_bound_only_on_request(oriel):
    probe = [sys.executable, "-ISc", "import os; print(len(os.sched_getaffinity(0)))"]
    assert int(oriel.run(*probe, pes=1).ok().stdout) == len(os.sched_getaffinity(0))
    assert int(oriel.run(*probe, pes=1, options=["--bind-to", "hwthread"]).ok().stdout) == 1


@pytest.mark.once
@pytest.mark.parametrize(
    "words", [["-np", "3"], ["-n", "3"], ["--np", "3"], ["-np=3"], ["-n3"], ["-np", " 03 "]]
)
def test_spellings_of_the_count(oriel, words):
    command = shown(oriel, *words, "true")
    assert command[0] == oriel.mpiexec and command[-3:] == ["-n", "3", "true"]


@pytest.mark.once
@pytest.mark.parametrize(
    "options",
    [
        ["--mca", "plm_rsh_agent", "sh"],
        ["-genvlist", "true"],
        ["-launcher", "sh"],
        ["--rankfile", "my ranks"],
        ["--new-flag"],
        ["--new-option", "its value"],
    ],
)
def test_launcher_options_are_told_from_the_program(oriel, options):
    command = shown(oriel, *options, "-np", 2, "echo", "-n", 5)
    assert command[-len(options) - 5 :] == ["-n", "2", *options, "echo", "-n", "5"]
    command = shown(oriel, "-np", 2, *options, "echo", "--check")
    assert command[-2] == "echo" and "--check" in " ".join(command)


@pytest.mark.once
def test_the_launcher_may_find_the_program(oriel):
    assert shown(oriel, "-np", 1, "--path", "/opt", "elsewhere", "--x")[-2:] == ["elsewhere", "--x"]


@pytest.mark.once
def test_a_program_in_the_current_folder_needs_no_path(oriel, ring, tmp_path):
    shutil.copy(ring, tmp_path / "my ring")
    assert oriel.run("my ring", cwd=tmp_path).ok().stdout == "ring of 2\n"


@pytest.mark.once
@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        ([], 2, "no program"),
        (["-np", "2"], 2, "no program"),
        (["-np"], 2, "number of PEs"),
        (["-np", "0", "true"], 2, "-np is '0'"),
        (["-np", "-2", "true"], 2, "-np is '-2'"),
        (["-n", "four", "true"], 2, "-n is 'four'"),
        (["-np", "99999999999", "true"], 2, "number of PEs"),
        (["-np", "2", "--profile"], 2, "--profile needs the folder"),
        (["--profile", "-np", "2", "true"], 2, "--profile needs the folder"),
        (["-np", "2", "--hostfile"], 2, "--hostfile needs a value"),
        (["--hostfile", "absent", "true"], 2, "cannot read the host file 'absent'"),
        (["--hostfile", os.devnull, "true"], 2, "names no host"),
        (["-H", "", "true"], 2, "-H names no host"),
        (["-H", "a:two", "true"], 2, "the count of a is 'two'"),
        (["-H", "a:0", "true"], 2, "the count of a is '0'"),
        (["-H", "-np", "2", "true"], 2, "'-np' is not a host"),
        (["-ppn", "0", "true"], 2, "-ppn is '0'"),
        (["-x", "-np", "2", "true"], 2, "-x needs the name"),
        (["-genv", "NAME"], 2, "-genv NAME needs a value"),
        (["--chaos=", "true"], 2, "needs a seed"),
        (["-np", "2", "true", ":"], 2, "a program must follow"),
        (["--info", "true"], 2, "takes no program"),
        (["-np", "2", "./absent"], 127, "cannot find the program './absent'"),
        (["-np", "2", __file__], 126, "is not a program"),
    ],
)
def test_a_bad_command_line_names_the_cause(oriel, words, status, message):
    result = oriel.execute(oriel.oshrun, *words)
    assert (result.status, result.stdout) == (status, "")
    assert result.stderr.startswith("oshrun: ") and message in result.stderr


def test_info_has_all_that_a_bug_report_needs(oriel):
    result = oriel.execute(oriel.oshrun, "--info", env={"ORIEL_CTX_WINDOWS": "11"}).ok()
    report = result.stdout + result.stderr
    mpi_version = ".".join(map(str, oriel.mpi_version))
    for fact in (oriel.version, mpi_version, oriel.mpiexec, oriel.cc, "SHMEM_SYMMETRIC_SIZE"):
        assert fact in report
    assert "workaround" in report.lower()
    assert any("ORIEL_CTX_WINDOWS" in line and "11" in line for line in report.splitlines())
