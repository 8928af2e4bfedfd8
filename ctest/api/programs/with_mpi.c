/* Usage: with_mpi FIRST_TO_START FIRST_TO_END, each "mpi" or "shmem". */
#include "expect.h"

#include <mpi.h>
#include <shmem.h>
#include <string.h>

static void use_mpi(int expected_size) {
    int one = 1, size = 0;
    MPI_Allreduce(&one, &size, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    EXPECT_EQ(size, expected_size);
}

static void use_shmem(void) {
    static long one = 1, size;
    shmem_long_sum_reduce(SHMEM_TEAM_WORLD, &size, &one, 1);
    EXPECT_EQ(size, shmem_n_pes());
}

/* A receive that matches anything is open while the library sends messages of its own. */
static void use_both(void) {
    int rank, received = -1;
    MPI_Request request;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Irecv(&received, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &request);
    use_shmem();
    MPI_Send(&rank, 1, MPI_INT, rank, 0, MPI_COMM_WORLD);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    EXPECT_EQ(received, rank);
}

int main(int argc, char **argv) {
    EXPECT_EQ(argc, 3);
    int level, mpi_starts = strcmp(argv[1], "mpi") == 0, mpi_ends = strcmp(argv[2], "mpi") == 0;
    if (!mpi_starts) shmem_init();
    EXPECT_EQ(MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &level), MPI_SUCCESS);
    if (mpi_starts) shmem_init();
    int npes = shmem_n_pes();
    use_both();
    if (mpi_ends) {
        EXPECT_EQ(MPI_Finalize(), MPI_SUCCESS);
        shmem_finalize();
    } else {
        shmem_finalize();
        use_mpi(npes);
        EXPECT_EQ(MPI_Finalize(), MPI_SUCCESS);
    }
    return 0;
}
