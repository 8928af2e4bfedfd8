"""Runs the function that the argument names. Comments mark the lines that a report must name."""

import ctypes
import itertools
import os
import sys
import threading
from signal import SIGTERM

import numpy as np
import shmem4py

shmem4py.rc.threads = sys.argv[1] == "race_in_thread"
from shmem4py import shmem  # noqa: E402

me = shmem.my_pe()
cells = shmem.zeros(4, dtype="l")  # allocation
ones = np.ones(4, dtype="l")


def write():
    shmem.put(cells, ones, 0)  # write


def race():
    if me == 1:
        write()  # call of write
    else:
        shmem.get(ones, cells, 0)  # read


def race_in_thread():
    thread = threading.Thread(target=race)
    thread.start()
    thread.join()


def deadlock():
    lock = shmem.new_lock()
    if me == 0:
        shmem.set_lock(lock)  # lock taken
    shmem.barrier_all()
    if me == 0:
        shmem.wait_until(cells[:1], shmem.CMP.EQ, 1)  # wait
    else:
        shmem.set_lock(lock)  # lock wanted


def mismatch():
    if me == 0:
        shmem.sync_all()  # sync
    else:
        shmem.broadcast(cells, cells, 0)  # broadcast


def no_such_pe():
    if me == 1:
        shmem.put(cells, ones, 7)  # no such PE


def use_after_free():
    block = shmem.zeros(4, dtype="l")
    shmem.free(block)  # free
    if me == 0:
        shmem.put(block, ones, 1)  # stale put


def crash():
    if me == 0:
        ctypes.string_at(8)  # crash


def hang():
    if me == 0:
        shmem.wait_until(cells[:1], shmem.CMP.EQ, 1)  # hang in a call
    any(cells[0] for _ in itertools.count())  # hang in Python


def terminated():
    if me == 0:
        any(cells[0] for n in itertools.count() if n or os.kill(os.getpid(), SIGTERM))  # terminated


def correct():
    shmem.put(cells[:2], ones[:2], 1 - me)
    shmem.put_nbi(cells[2:], ones[2:], 1 - me)
    shmem.barrier_all()
    assert cells.sum() == 4


def free_during_exception():
    """The array is freed, and the checker asks for its line, while the exception is on its way."""
    try:
        print(shmem.zeros(1), 1 / 0)
    except ZeroDivisionError:
        sys.stdout.write("caught\n")


def two_loops():
    for _ in range(30):
        write()
    for _ in range(7):
        shmem.put(cells, ones, 0)  # second loop


shmem.barrier_all()
globals()[sys.argv[1]]()  # top level
shmem.barrier_all()
