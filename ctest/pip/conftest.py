"""A user without root on a machine without MPI, and the wheel that such a user builds."""

import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest

from harness import needs
from harness.build import ROOT
from harness.process import execute

BARE_MACHINE = Path(__file__).with_name("bare-machine.sh")
SECONDS = 900
# These would choose the student's tools, or name folders that only root may use.
NOT_INHERITED = ["MPICC", "CC", "CXX", "PYTHONPATH", "TMPDIR", "PIP_CACHE_DIR", "XDG_CACHE_HOME"]
NOT_INHERITED += ["OMPI_MCA_orte_tmpdir_base", "PRTE_MCA_prte_tmpdir_base"]


@dataclass
class Student:
    home: Path

    def types(self, commands, **env):
        """Runs shell commands in the home folder, where `checkout` is Oriel's repository."""
        __tracebackhide__ = True
        env = {
            **dict.fromkeys(NOT_INHERITED),
            "URL": "git+file:///mnt/a%20student/checkout",
            "PIP_NO_COMPILE": "0",  # pip reads this as the value of --compile
            **env,
        }
        command = [BARE_MACHINE, self.home, "bash", "-ec", commands]
        return execute(command, env=env, timeout=SECONDS)


@pytest.fixture(scope="session")
def student(tmp_path_factory):
    if not needs.IN_CI:
        pytest.skip("downloads packages, so it runs only with CI=true")
    needs.tools("git", "setpriv", "apt-get")
    student = Student(tmp_path_factory.mktemp("home"))
    files = execute(["git", "ls-files", "-zco", "--exclude-standard"], cwd=ROOT).ok().stdout
    for name in filter(lambda name: (ROOT / name).is_file(), files.split("\0")):
        (student.home / "checkout" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, student.home / "checkout" / name)
    trial = execute(["chown", "-R", "nobody:", student.home])
    if trial.status or (trial := student.types("true")).status:
        needs.unavailable(f"cannot play a user on a bare machine: {trial.stderr}")
    student.types("""
        git -C checkout init -q && git -C checkout add .
        git -C checkout -c user.name=test -c user.email=test@localhost commit -qm Oriel
        python3 -m venv builder
    """).ok()
    return student


@pytest.fixture(scope="session")
def wheel(student):
    """Its path from the home folder. pip deletes all that the build has used."""
    student.types(
        'builder/bin/pip wheel --no-deps --wheel-dir dist "$URL"', HIDE_FORTRAN="yes"
    ).ok()
    (wheel,) = student.home.glob("dist/*.whl")
    return wheel.relative_to(student.home)
