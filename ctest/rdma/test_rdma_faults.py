"""Faults of MPI that TCP hides."""

import pytest

pytestmark = pytest.mark.rdma


def program(oriel, name, *flags):
    return oriel.compile(f"ctest/rdma/programs/{name}.c", "-pthread", *flags)


def test_a_blocking_transfer_is_done_with_its_buffer(oriel):
    oriel.run(program(oriel, "local_completion"), hosts=(1, 1)).ok()


def test_pes_and_threads_can_use_atomics_on_each_other(oriel):
    oriel.run(program(oriel, "mutual_atomics"), hosts=(1, 1), timeout=30).ok()


def test_many_threads_use_every_kind_of_remote_access(oriel):
    stress = oriel.compile("ctest/threads/programs/stress.c", "-pthread")
    oriel.run(stress, 4, hosts=(1, 1), timeout=120).ok()  # its mix repeats after 4 rounds


def test_threads_can_exit_while_others_communicate(oriel):
    oriel.run(program(oriel, "thread_exits"), hosts=(1, 1), timeout=30).ok()


def test_a_pe_that_disconnects_last_still_ends(oriel):
    if oriel.mpi != "mpich":
        pytest.skip("only MPICH closes its connections by this call")
    late = program(oriel, "late_disconnect", "-rdynamic", "-ldl")
    assert oriel.run(late, hosts=(1, 1), timeout=15).ok().stdout == "late\n"
