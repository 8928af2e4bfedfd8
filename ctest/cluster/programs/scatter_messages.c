/* PE 0 scatters more puts over all other PEs than the channel can have under way, and counts the
 * messages that carry them. */
#include "expect.h"

#include <mpi.h>
#include <shmem.h>
#include <stdatomic.h>
#include <time.h>

enum { PUTS = 400000, FEWEST_PUTS_A_MESSAGE = 4 };

static atomic_long messages;
static long last, done;

int MPI_Isend(const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
              MPI_Request *request) {
    messages++;
    return PMPI_Isend(buf, count, datatype, dest, tag, comm, request);
}

static void scatter(int targets) {
    for (long i = 0; i < PUTS; i++) {
        shmem_long_p(&last, i / targets, 1 + (int)(i % targets));
        EXPECT(messages < PUTS / FEWEST_PUTS_A_MESSAGE);
    }
    EXPECT(messages > targets);
    shmem_fence();
    for (int pe = 1; pe <= targets; pe++) shmem_long_atomic_set(&done, 1, pe);
}

int main(void) {
    shmem_init();
    int me = shmem_my_pe(), targets = shmem_n_pes() - 1;
    if (me == 0) scatter(targets);
    while (me > 0 && !shmem_long_test(&done, SHMEM_CMP_EQ, 1))
        nanosleep(&(struct timespec){.tv_nsec = 20000000}, NULL);
    if (me > 0) EXPECT_EQ(last, (PUTS - me) / targets);
    shmem_finalize();
    return 0;
}
