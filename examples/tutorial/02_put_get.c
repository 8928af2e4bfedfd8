// Lesson 2. A PE writes (put) and reads (get) another PE's symmetric memory, without its help.
#include <shmem.h>
#include <stdio.h>

enum { COUNT = 3 };

// Globals and statics are symmetric: every PE has one, and its address names it on any PE.
static int from_left;

int main(void) {
    shmem_init();
    int me = shmem_my_pe(), pes = shmem_n_pes();
    int right = (me + 1) % pes;

    // So are the blocks of shmem_malloc, which all PEs call together with the same size.
    int *numbers = shmem_malloc(COUNT * sizeof *numbers);
    for (int i = 0; i < COUNT; i++) numbers[i] = 10 * me + i;

    shmem_int_p(&from_left, me, right);
    shmem_barrier_all(); // every put has arrived, and every PE has filled its numbers

    int copy[COUNT]; // the local end of a transfer may be any memory
    shmem_int_get(copy, numbers, COUNT, right);
    printf("PE %d was sent %d, and fetched %d %d %d\n", me, from_left, copy[0], copy[1], copy[2]);

    shmem_free(numbers);
    shmem_finalize();
    return 0;
}
