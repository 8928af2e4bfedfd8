"""The list of a process's threads, on which every verdict of a deadlock rests."""

import sys

import pytest


@pytest.mark.once
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux lists a process's threads")
def test_a_thread_that_leaves_hides_no_other(oriel):
    part = oriel.root / "src/platform/linux/inspect_threads.c"
    flags = (f"-I{oriel.root / 'src'}", "-D_GNU_SOURCE", "-pthread")
    oriel.execute(oriel.compile("ctest/unit/programs/thread_list.c", part, *flags)).ok()
