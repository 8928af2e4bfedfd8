/* MPI's barrier orders a put and a get, provided that the put is complete: with an argument. */
#include "expect.h"

#include <mpi.h>
#include <shmem.h>

static int data;

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    shmem_init();
    int me = shmem_my_pe();
    shmem_int_p(&data, 7, 1 - me);
    if (argc > 1) shmem_quiet();
    MPI_Barrier(MPI_COMM_WORLD);
    EXPECT_EQ(shmem_int_g(&data, me), 7);
    shmem_finalize();
    MPI_Finalize();
    return 0;
}
