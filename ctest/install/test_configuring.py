"""A build folder stays with one MPI, and does not install over its own sources."""

import os
import shutil

import pytest

from harness import needs

pytestmark = pytest.mark.once
BRIEF = ["-DORIEL_EXAMPLES=OFF", "-DBUILD_TESTING=OFF", "-DORIEL_STATIC=OFF"]


def said(result):
    assert result.status != 0, str(result)
    return " ".join(result.stderr.split())


def test_a_build_folder_keeps_its_mpi_when_the_plain_names_move(oriel, tmp_path):
    """As Debian's alternatives do when Open MPI is installed after MPICH."""
    needs.tools("mpicc.mpich", "mpicc.openmpi")
    links, build = tmp_path / "bin", tmp_path / "build"
    links.mkdir()

    def make_default(mpi):
        for name in ("mpicc", "mpiexec", "mpifort"):
            (links / name).unlink(missing_ok=True)
            (links / name).symlink_to(shutil.which(f"{name}.{mpi}"))

    def configure(*options):
        env = {"PATH": f"{links}:{os.environ['PATH']}"}
        command = ["cmake", "-S", oriel.root, "-B", build, *BRIEF, *options]
        return oriel.execute(*command, env=env, timeout=180)

    def commands():
        return {command.name: command.read_text() for command in (build / "bin").iterdir()}

    make_default("mpich")
    configure().ok()
    before = commands()
    make_default("openmpi")
    configure().ok()
    assert "mpiexec.mpich" in before["oshrun"] and commands() == before
    assert "another folder" in said(configure("-DMPI_C_COMPILER=mpicc"))

    # A folder that remembers only the plain name cannot find its way back.
    plain = [f"-D{name}={links}/mpicc" for name in ("MPI_C_COMPILER", "ORIEL_CONFIGURED_MPICC")]
    assert "belongs to Open MPI" in said(configure(*plain))


def test_the_checkout_is_refused_as_a_prefix(oriel, tmp_path):
    (tmp_path / "link").symlink_to(oriel.root)
    for prefix in (oriel.root, f"{tmp_path}/link/", oriel.root / "include/x", tmp_path / "build"):
        command = ["cmake", "-S", oriel.root, "-B", tmp_path / "build", *BRIEF]
        result = oriel.execute(*command, f"-DCMAKE_INSTALL_PREFIX={prefix}", timeout=180)
        assert "Choose another prefix" in said(result)


def test_it_is_refused_when_installing_too(oriel):
    """No file belongs to this component, so not even a missing guard could harm the checkout."""
    for prefix in (oriel.root, "."):
        command = ["cmake", "--install", oriel.build, "--component", "none", "--prefix", prefix]
        assert "Choose another prefix" in said(oriel.execute(*command, cwd=oriel.root))
