/* MPI refuses a shared window to the PEs below REFUSED_PES, after PE 0 has run the command
 * BEFORE_WINDOW. Prints the size of PE 0's shared team. */
#include "expect.h"

#include <mpi.h>
#include <shmem.h>

int MPI_Win_allocate_shared(MPI_Aint size, int unit, MPI_Info info, MPI_Comm comm, void *base,
                            MPI_Win *window) {
    int pe;
    MPI_Comm_rank(MPI_COMM_WORLD, &pe);
    const char *command = getenv("BEFORE_WINDOW"), *refused = getenv("REFUSED_PES");
    if (pe == 0 && command) EXPECT_EQ(system(command), 0);
    if (refused && pe < strtol(refused, NULL, 10)) return MPI_ERR_WIN;
    return PMPI_Win_allocate_shared(size, unit, info, comm, base, window);
}

int main(void) {
    shmem_init();
    int me = shmem_my_pe(), npes = shmem_n_pes();
    int *count = shmem_calloc(1, sizeof *count);
    for (int pe = 0; pe < npes; pe++) shmem_int_atomic_inc(count, pe);
    shmem_barrier_all();
    EXPECT_EQ(shmem_int_g(count, (me + 1) % npes), npes);
    if (me == 0) printf("%d\n", shmem_team_n_pes(SHMEM_TEAM_SHARED));
    shmem_finalize();
    return 0;
}
