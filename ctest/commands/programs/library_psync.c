/* A shared library with a pSync of its own. */
#include <shmem.h>

long library_sum(long *cells);

long library_sum(long *cells) {
    static long sync[SHMEM_REDUCE_SYNC_SIZE], work[SHMEM_REDUCE_MIN_WRKDATA_SIZE];
    shmem_long_sum_to_all(cells + 1, cells, 1, 0, 0, shmem_n_pes(), work, sync);
    return cells[1];
}
