"""The heap's size, and the executable's variables."""

import platform

import pytest
from api_programs import program

LINKING = {"pie": ("-fPIE", "-pie", "-Wl,-z,relro,-z,now"), "fixed": ("-fno-PIE", "-no-pie")}


@pytest.mark.parametrize("linking", [pytest.param("pie", marks=pytest.mark.sanitize), "fixed"])
def test_globals(oriel, path, linking):
    env = {"SHMEM_SYMMETRIC_SIZE": "16M"}  # Open MPI 5's MPI_Win_allocate may touch all of it
    flags = [*LINKING[linking], *(["-DPINNED"] if oriel.rdma else [])]
    oriel.run(program(oriel, "globals", *flags), pes=3, path=path, env=env).ok()


@pytest.mark.one_host
@pytest.mark.skipif(platform.machine() != "x86_64", reason="x86-64 has this code model")
@pytest.mark.parametrize("flags", [(), ("-DLARGE_DATA",), ("-DLARGE_DATA", *LINKING["fixed"])])
def test_globals_of_the_medium_code_model(oriel, path, flags):
    oriel.run(program(oriel, "large_model", "-mcmodel=medium", *flags), path=path).ok()


@pytest.mark.one_host
@pytest.mark.skipif(platform.machine() != "x86_64", reason="x86-64 has this code model")
@pytest.mark.parametrize("how", ["put", "atomic"])
def test_a_large_constant_between_large_variables_is_not_written(oriel, path, how):
    built = program(oriel, "large_model", "-mcmodel=medium", "-DLARGE_DATA")
    result = oriel.run(built, how, path=path)
    assert result.status == 1 and "is a constant" in result.stderr, result


@pytest.mark.one_host
@pytest.mark.parametrize("linking", LINKING)
def test_the_direct_path_maps_every_pe(oriel, linking):
    globals_mapped = 3 if oriel.platform == "linux" else 1
    result = oriel.run(program(oriel, "mapped", *LINKING[linking]), pes=3)
    assert result.ok().stdout == f"3 3 {globals_mapped}\n"


def test_the_mpi_path_maps_no_other_pe(oriel):
    assert oriel.run(program(oriel, "mapped"), path="mpi").ok().stdout == "1 1 1\n"


@pytest.mark.sanitize
def test_one_block_can_fill_the_heap(oriel, path):
    env = {"SHMEM_SYMMETRIC_SIZE": "3.1M"}  # no multiple of a page, or of a word
    oriel.run(program(oriel, "whole_heap"), 3250586, pes=3, path=path, env=env).ok()


def test_transfers_over_2_gib(oriel, path):
    if oriel.rdma:
        pytest.skip("the pinned heap and its copy do not fit an emulated host")
    size = 2**31 + 12345
    env = {"SHMEM_SYMMETRIC_SIZE": size}
    oriel.run(program(oriel, "whole_heap"), size, "transfer", path=path, env=env).ok()
