"""Prints who wins a counter. With an argument, PE 1 then waits for a lock that PE 0 keeps."""

import os
import sys

from shmem4py import shmem

counter = shmem.zeros(1, dtype="i")
lock = shmem.new_lock()
tickets = []
for _ in range(16):
    tickets.append(int(shmem.atomic_fetch_inc(counter, 0)))
    shmem.barrier_all()
os.write(1, f"PE {shmem.my_pe()}: {tickets}\n".encode())
if sys.argv[1:] and shmem.my_pe() == 0:
    shmem.set_lock(lock)  # holder
shmem.barrier_all()
if sys.argv[1:] and shmem.my_pe() == 1:
    shmem.set_lock(lock)  # waiter
shmem.barrier_all()
