"""Heat spreads along a ring, in NumPy arrays on the symmetric heap.

Each PE holds one arc of the ring, and puts its two end values into its neighbours' halos at every
step. The ring starts as a sine wave, whose decay is known exactly, so the result checks itself.

    oshrun -np 4 python3 heat.py
"""

import sys

import numpy as np
from shmem4py import shmem

CELLS_PER_PE = 100
STEPS = 1000
DIFFUSION = 0.25


def main() -> int:
    me, pes = shmem.my_pe(), shmem.n_pes()
    left, right = (me - 1) % pes, (me + 1) % pes
    cells = CELLS_PER_PE * pes
    wave = np.sin(2 * np.pi * (me * CELLS_PER_PE + np.arange(CELLS_PER_PE)) / cells)

    heat = shmem.zeros(CELLS_PER_PE + 2)  # the first and last elements are the halos
    heat[1:-1] = wave
    for _ in range(STEPS):
        shmem.put(heat[-1:], heat[1:2], left)
        shmem.put(heat[:1], heat[-2:-1], right)
        shmem.barrier_all()  # the halos have arrived
        heat[1:-1] += DIFFUSION * np.diff(heat, 2)
        shmem.barrier_all()  # and have been used

    decay = (1 - 4 * DIFFUSION * np.sin(np.pi / cells) ** 2) ** STEPS
    worst = shmem.empty(2)
    worst[:] = heat[1:-1].max(), np.abs(heat[1:-1] - decay * wave).max()
    shmem.barrier_all()
    shmem.max_reduce(worst, worst)
    peak, error = worst
    if me == 0:
        print(f"After {STEPS} steps on {pes} PEs the peak is {peak:.6f} (error {error:.1e}).")
    shmem.free(worst)
    shmem.free(heat)
    return 0 if error < 1e-10 else 1


if __name__ == "__main__":
    sys.exit(main())
