/* Usage: unacknowledged PUTS. A sender that gets no acknowledgement stops. PE 0 floods the others
 * with small puts, while MPI completes none of its requests until it has stalled. It prints how
 * many acknowledgements it was then waiting for. */
#include "expect.h"

#include <mpi.h>
#include <shmem.h>
#include <stdatomic.h>
#include <stdbool.h>

enum { WORDS = 64, STALLED_TESTS = 500 };

static atomic_bool withholding;
static atomic_long receives;
static _Thread_local bool is_sender; /* the progress thread's tests say nothing of a stall */
static long tests_since_progress;
static double stall_began;

int MPI_Irecv(void *data, int count, MPI_Datatype type, int pe, int tag, MPI_Comm comm,
              MPI_Request *request) {
    if (withholding && pe != MPI_ANY_SOURCE) receives++;
    return PMPI_Irecv(data, count, type, pe, tag, comm, request);
}

static bool has_stalled(void) {
    if (++tests_since_progress == STALLED_TESTS) stall_began = MPI_Wtime();
    return tests_since_progress > STALLED_TESTS && MPI_Wtime() > stall_began + 0.3;
}

int MPI_Test(MPI_Request *request, int *done, MPI_Status *status) {
    if (is_sender && has_stalled()) withholding = false;
    if (!withholding) return PMPI_Test(request, done, status);
    *done = false;
    return MPI_SUCCESS;
}

static void flood(long *words, long count) {
    long source[WORDS];
    shmem_ctx_session_start(SHMEM_CTX_DEFAULT, SHMEM_CTX_SESSION_BATCH, NULL, 0);
    withholding = is_sender = true;
    for (long put = 0; put < count; put++) {
        for (int i = 0; i < WORDS; i++) source[i] = put;
        shmem_put(words, source, WORDS, 1 + (int)(put % (shmem_n_pes() - 1)));
        shmem_fence();
        tests_since_progress = 0;
    }
    withholding = false;
    shmem_ctx_session_stop(SHMEM_CTX_DEFAULT);
    printf("%ld\n", receives);
}

int main(int argc, char **argv) {
    static long words[WORDS];
    long count = strtol(argv[argc - 1], NULL, 10);
    shmem_init();
    if (shmem_my_pe() == 0) flood(words, count);
    shmem_barrier_all();
    if (shmem_my_pe() > 0) EXPECT_EQ(words[WORDS - 1], count - shmem_n_pes() + shmem_my_pe());
    shmem_finalize();
}
