/* OpenSHMEM and MPI in one program. Atomics fill a histogram that is spread over the PEs, with no
 * receiver involved; then MPI's collectives check and report it.
 * usage: oshrun -np N hybrid_mpi */
#include <mpi.h>
#include <shmem.h>
#include <stdio.h>

enum { BINS_A_PE = 64, SAMPLES = 10000 };

static long bins[BINS_A_PE], mine, by_shmem;

int main(int argc, char **argv) {
    /* Either library may start first, and either may end first. */
    MPI_Init(&argc, &argv);
    shmem_init();
    int me = shmem_my_pe(), npes = shmem_n_pes();

    uint64_t random = (uint64_t)me;
    shmem_ctx_session_start(SHMEM_CTX_DEFAULT, SHMEM_CTX_SESSION_BATCH, NULL, 0);
    for (int i = 0; i < SAMPLES; i++) {
        random = random * 6364136223846793005U + 1442695040888963407U;
        int bin = (int)((random >> 33) % (uint64_t)(npes * BINS_A_PE));
        shmem_atomic_inc(&bins[bin % BINS_A_PE], bin / BINS_A_PE);
    }
    shmem_ctx_session_stop(SHMEM_CTX_DEFAULT);
    shmem_barrier_all(); /* MPI_Barrier would not complete the atomics */

    for (int i = 0; i < BINS_A_PE; i++) mine += bins[i];
    long by_mpi;
    MPI_Allreduce(&mine, &by_mpi, 1, MPI_LONG, MPI_SUM, MPI_COMM_WORLD);
    shmem_sum_reduce(SHMEM_TEAM_WORLD, &by_shmem, &mine, 1);
    int right = by_mpi == by_shmem && by_mpi == (long)npes * SAMPLES;
    if (me == 0 && right)
        printf("%d PEs: OpenSHMEM and MPI both count %ld samples\n", npes, by_mpi);
    if (me == 0 && !right) printf("wrong: OpenSHMEM counts %ld, and MPI %ld\n", by_shmem, by_mpi);

    shmem_finalize();
    MPI_Finalize();
    return !right;
}
