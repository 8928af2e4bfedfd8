// Passes data around a ring for as many rounds as the first argument says, and prints PE 0's
// resident memory. The rounds end with barriers, or with a second argument, with flags alone.
#include "../resident.h"

#include <shmem.h>

static long data, filled, emptied;

int main(int argc, char **argv) {
    long rounds = argc > 1 ? strtol(argv[1], NULL, 10) : 1000;
    shmem_init();
    int me = shmem_my_pe(), pes = shmem_n_pes();
    for (long round = 1; round <= rounds; round++) {
        shmem_long_p(&data, round, (me + 1) % pes);
        shmem_fence();
        shmem_long_atomic_set(&filled, round, (me + 1) % pes);
        shmem_long_wait_until(&filled, SHMEM_CMP_EQ, round);
        if (data != round) shmem_global_exit(1);
        shmem_long_atomic_set(&emptied, round, (me + pes - 1) % pes);
        shmem_long_wait_until(&emptied, SHMEM_CMP_EQ, round);
        if (argc <= 2) shmem_barrier_all();
    }
    if (me == 0) print_resident_memory();
    shmem_finalize();
    return 0;
}
