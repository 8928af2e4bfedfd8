/* PE 0 puts to six PEs, as a 3-D stencil does, and quiets. Where each target needs a flush of its
 * own, those six must get one, and no other PE. */
#include "expect.h"

#include <mpi.h>
#include <shmem.h>

enum { TARGETS = 6 };

static _Thread_local unsigned flushed;

int MPI_Win_flush(int rank, MPI_Win window) {
    flushed |= 1U << rank;
    return PMPI_Win_flush(rank, window);
}

int main(void) {
    int provided;
    shmem_init_thread(SHMEM_THREAD_MULTIPLE, &provided);
    long *words = shmem_calloc(2, sizeof *words), values[2] = {1, 2};
    for (int first = 1; first <= 2 && shmem_my_pe() == 0; first++) {
        flushed = 0;
        for (int pe = first; pe < first + TARGETS; pe++) shmem_long_put(words, values, 2, pe);
        shmem_quiet();
        EXPECT_EQ(flushed, ((1U << TARGETS) - 1) << first);
    }
    shmem_barrier_all();
    EXPECT_EQ(words[1], shmem_my_pe() == 0 ? 0 : 2);
    shmem_finalize();
    return 0;
}
