"""Open MPI's one-sided components, as other sites' installations choose them."""

import re
from pathlib import Path

import pytest

from harness import hosts as test_hosts

pytestmark = pytest.mark.hosts

# UCX passes over TCP unless it is told to take any device.
AS_ON_INFINIBAND = {
    "OMPI_MCA_pml": "ucx",
    "OMPI_MCA_opal_common_ucx_tls": "any",
    "OMPI_MCA_opal_common_ucx_devices": "any",
}


def needs_open_mpi(oriel, major):
    if oriel.mpi != "openmpi" or oriel.mpi_version[0] != major:
        pytest.skip(f"concerns Open MPI {major} alone")


def installed_folder(oriel, name):
    ompi_info = Path(oriel.mpicc).with_name("ompi_info")
    paths = oriel.execute(ompi_info, "--path", name, "--parsable").ok().stdout
    return Path(re.search(rf"path:{name}:(.*)", paths)[1])


@pytest.mark.parametrize("hosts", [(1, 1), (2, 1)], ids=["1+1", "2+1"])
def test_atomics_end_on_open_mpi_5_with_ucx(oriel, path, hosts):
    needs_open_mpi(oriel, 5)
    program = oriel.compile("ctest/rdma/programs/mutual_atomics.c", "-pthread")
    env = {**AS_ON_INFINIBAND, "SHMEM_INFO": "1"}
    result = oriel.run(program, hosts=hosts, path=path, env=env)
    assert "workaround early-flush" in result.ok().stdout


def test_threads_can_exit_on_open_mpi_5_with_ucx(oriel):
    needs_open_mpi(oriel, 5)
    program = oriel.compile("ctest/rdma/programs/thread_exits.c", "-pthread")
    oriel.run(program, hosts=(1, 1), env=AS_ON_INFINIBAND).ok()


def test_open_mpi_4_starts_without_ucx_or_a_settings_file(oriel, tmp_path):
    needs_open_mpi(oriel, 4)
    for component in installed_folder(oriel, "pkglibdir").glob("*.so"):
        if "ucx" not in component.name:
            (tmp_path / component.name).symlink_to(component)
    settings = installed_folder(oriel, "sysconfdir") / "openmpi-mca-params.conf"
    hiding_settings = ["sh", "-c", 'mount --bind /dev/null "$0" && exec "$@"', settings]
    program = oriel.compile("ctest/cluster/programs/storm.c")
    job = [oriel.oshrun, "-np", 2, *test_hosts.launcher_options((1, 1)), program]
    env = {
        "OMPI_MCA_mca_base_component_path": tmp_path,
        "OMPI_MCA_btl": "self,vader,tcp",
        "OMPI_MCA_pml": "ob1",
        "SHMEM_INFO": "1",
    }
    result = oriel.execute(*test_hosts.command(2), *hiding_settings, *job, env=env)
    assert "workaround pt2pt" in result.ok().stdout
