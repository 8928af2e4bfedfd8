"""The programs of the cluster tests where no test hosts are needed."""

import pytest


@pytest.mark.sanitize
@pytest.mark.one_host
@pytest.mark.parametrize("name", ["storm", "ordering", "progress"])
def test_program(oriel, path, name):
    oriel.run(oriel.compile(f"ctest/cluster/programs/{name}.c"), pes=3, path=path).ok()


def test_a_barrier_completes_puts_to_a_swamped_target(oriel):
    oriel.run(oriel.compile("ctest/cluster/programs/incast.c"), pes=8, path="mpi").ok()


def test_the_hybrid_example(oriel):
    output = oriel.run(oriel.compile("examples/apps/hybrid_mpi.c"), pes=3).ok().stdout
    assert "3 PEs: OpenSHMEM and MPI both count 30000 samples" in output


def test_64_pes(oriel):
    sharing = oriel.compile("ctest/cluster/programs/sharing.c")
    assert oriel.run(sharing, pes=64, timeout=240).ok().stdout.count("shared=64") == 64


@pytest.mark.once
def test_the_settings_page_has_the_librarys_table(oriel):
    sharing = oriel.compile("ctest/cluster/programs/sharing.c")
    output = oriel.execute(sharing, env={"SHMEM_INFO": "1"}).ok().stdout
    table = "".join(line for line in output.splitlines(keepends=True) if line.startswith("|"))
    assert "ORIEL_DIRECT" in table
    assert table in (oriel.root / "docs/settings.md").read_text()
