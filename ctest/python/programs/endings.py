"""Usage: endings.py HOW OTHERS. PE 1 ends in the way HOW, while PE 0 does OTHERS."""

import atexit
import ctypes
import functools
import signal
import sys
import threading

import shmem4py

how, others = sys.argv[1:]
shmem4py.rc.threads = how == "raise_beside_thread"
from shmem4py import shmem  # noqa: E402

me = shmem.my_pe()
flag = shmem.zeros(1, dtype="l")


def wait():
    shmem.wait_until(flag, shmem.CMP.EQ, 1)


def interrupt_and_wait():
    """Python runs no instruction between the two calls, so it cannot raise the exception."""
    interrupt = functools.partial(ctypes.CDLL(None)["raise"], signal.SIGINT)
    address = shmem.ffi.from_buffer("long[]", flag)
    block = functools.partial(shmem.lib.shmem_long_wait_until, address, shmem.CMP.EQ.value, 1)
    list(map(functools.partial.__call__, [interrupt, block]))


def end():
    if how == "raise_beside_thread":
        threading.Thread(target=wait).start()
    if how == "raise_with_handlers":
        sys.excepthook = lambda kind, error, traceback: sys.stderr.write(f"own hook: {error}\n")
        atexit.register(shmem.barrier_all)
    if how.startswith("raise"):
        raise ValueError("bad input")
    if how == "interrupt":
        signal.raise_signal(signal.SIGINT)
    if how == "interrupt_in_wait":
        interrupt_and_wait()
    if how == "print_error":
        ctypes.pythonapi.PyRun_SimpleString(b"1 / 0")
        return
    if how == "bad_call":
        shmem.put(flag, flag, 7)
    sys.exit(int(how) if how.isdigit() else how)


def main():
    """Its array is freed when the function is left, which is a collective call."""
    own = shmem.zeros(1, dtype="l")
    print(f"PE {me} started\n", end="")
    shmem.barrier_all()
    if me == 1:
        end()
        return
    if others == "wait":
        wait()
    if others == "barrier":
        shmem.barrier_all()
    if others == "reduce":
        shmem.sum_reduce(own, flag)
    print("PE 0 went on\n", end="")


main()
