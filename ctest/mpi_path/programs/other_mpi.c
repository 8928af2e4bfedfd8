/* A short job on an MPI that gives the first argument, if there is one, as its version string. */
#include "expect.h"

#include <mpi.h>
#include <shmem.h>

static const char *pretended;

int MPI_Get_library_version(char *version, int *length) {
    if (!pretended) return PMPI_Get_library_version(version, length);
    *length = sprintf(version, "%s", pretended);
    return MPI_SUCCESS;
}

int main(int argc, char **argv) {
    static long global, fetched;
    pretended = argc > 1 ? argv[1] : NULL;
    shmem_init();
    int me = shmem_my_pe(), npes = shmem_n_pes(), next = (me + 1) % npes;
    unsigned long *bits = shmem_calloc(1, sizeof *bits);
    shmem_long_p(&global, next + 1, next);
    shmem_long_wait_until(&global, SHMEM_CMP_EQ, me + 1);
    shmem_ulong_atomic_or(bits, 1ul << me, 0);
    shmem_barrier_all();
    shmem_long_atomic_fetch_nbi(&fetched, &global, next);
    shmem_quiet();
    EXPECT_EQ(fetched, next + 1);
    EXPECT_EQ(shmem_ulong_g(bits, 0), (1ul << npes) - 1);
    shmem_finalize();
}
