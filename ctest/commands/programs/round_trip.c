/* Prints the shortest of a few round trips between two PEs, in milliseconds. */
#include <mpi.h>
#include <shmem.h>
#include <stdio.h>

int main(void) {
    static long word;
    shmem_init();
    double shortest = 1e9;
    for (int trip = 0; shmem_my_pe() == 0 && trip < 5; trip++) {
        double start = MPI_Wtime();
        shmem_atomic_fetch_inc(&word, 1);
        double time = MPI_Wtime() - start;
        if (time < shortest) shortest = time;
    }
    if (shmem_my_pe() == 0) printf("%f\n", shortest * 1e3);
    shmem_finalize();
    return 0;
}
