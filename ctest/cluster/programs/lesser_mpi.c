/* Stands in for an MPI without MPI_THREAD_MULTIPLE, and checks what Oriel then reports. */
#include "expect.h"

#include <mpi.h>
#include <shmem.h>

int MPI_Init_thread(int *argc, char ***argv, int required, int *provided) {
    int level = required < MPI_THREAD_FUNNELED ? required : MPI_THREAD_FUNNELED;
    return PMPI_Init_thread(argc, argv, level, provided);
}

__attribute__((constructor)) static void start_first(void) {
    int provided, queried;
    EXPECT_EQ(shmem_init_thread(SHMEM_THREAD_MULTIPLE, &provided), 0);
    shmem_query_thread(&queried);
    EXPECT_EQ(provided, SHMEM_THREAD_FUNNELED);
    EXPECT_EQ(queried, provided);
    atexit(shmem_finalize);
}
