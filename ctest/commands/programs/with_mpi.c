/* Starts OpenSHMEM before MPI, which works only if liboriel_mpi comes first at link time. */
#include <mpi.h>
#include <shmem.h>
#include <stdio.h>

int main(int argc, char **argv) {
    shmem_init();
    MPI_Init(&argc, &argv);
    int one = 1, ranks = 0;
    MPI_Allreduce(&one, &ranks, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    if (shmem_my_pe() == 0)
        printf("%s: %d PEs, %d ranks\n", SHMEM_VENDOR_STRING, shmem_n_pes(), ranks);
    MPI_Finalize();
    shmem_finalize();
    return 0;
}
