/* usage: hybrid FIRST_TO_START FIRST_TO_END, each mpi or shmem. A receive that takes any message
 * is pending while Oriel sends every kind of its own, and must get only the user's. */
#include "expect.h"

#include <mpi.h>
#include <shmem.h>
#include <string.h>

static long words[64], sum, mine;

static void use_shmem(void) {
    int npes = shmem_n_pes();
    mine = shmem_my_pe() + 1;
    shmem_long_iput(words, &mine, 2, 1, 1, (shmem_my_pe() + 1) % npes);
    shmem_long_iget(words + 32, words + 8, 1, 2, 8, 0);
    shmem_long_sum_reduce(SHMEM_TEAM_WORLD, &sum, &mine, 1);
    EXPECT_EQ(sum, npes * (npes + 1) / 2);
    shmem_barrier_all();
}

static void use_mpi(void) {
    int one = 1, total, size, finalized;
    MPI_Finalized(&finalized);
    EXPECT(!finalized);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Allreduce(&one, &total, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    EXPECT_EQ(total, size);
}

static void use_both(void) {
    int rank, size, got = 0, arrived;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Request request;
    MPI_Irecv(&got, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &request);
    use_shmem();
    MPI_Test(&request, &arrived, MPI_STATUS_IGNORE);
    EXPECT(!arrived);
    use_mpi();
    MPI_Send(&rank, 1, MPI_INT, (rank + 1) % size, 0, MPI_COMM_WORLD);
    use_shmem();
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    EXPECT_EQ(got, (rank + size - 1) % size);
}

int main(int argc, char **argv) {
    EXPECT_EQ(argc, 3);
    if (strcmp(argv[1], "mpi") == 0) {
        MPI_Init(&argc, &argv);
        use_mpi();
        shmem_init();
    } else {
        shmem_init();
        use_shmem();
        MPI_Init(&argc, &argv);
    }
    use_both();
    if (strcmp(argv[2], "mpi") == 0) {
        MPI_Finalize();
        use_shmem();
        shmem_finalize();
    } else {
        shmem_finalize();
        use_mpi();
        MPI_Finalize();
    }
    int finalized;
    MPI_Finalized(&finalized);
    EXPECT(finalized);
}
