/* Counts, through PMPI, what the calling thread asks of MPI for small, strided and batched puts. */
#include "expect.h"

#include <mpi.h>
#include <shmem.h>

enum { WORDS = 1024 };

static _Thread_local struct counts { int one_sided, messages, flushes; } counts;

int MPI_Put(const void *source, int count, MPI_Datatype type, int rank, MPI_Aint at,
            int their_count, MPI_Datatype their_type, MPI_Win window) {
    counts.one_sided++;
    return PMPI_Put(source, count, type, rank, at, their_count, their_type, window);
}

int MPI_Fetch_and_op(const void *operand, void *old, MPI_Datatype type, int rank, MPI_Aint at,
                     MPI_Op op, MPI_Win window) {
    counts.one_sided++;
    return PMPI_Fetch_and_op(operand, old, type, rank, at, op, window);
}

int MPI_Isend(const void *data, int count, MPI_Datatype type, int rank, int tag, MPI_Comm comm,
              MPI_Request *request) {
    counts.messages++;
    return PMPI_Isend(data, count, type, rank, tag, comm, request);
}

int MPI_Win_flush(int rank, MPI_Win window) {
    counts.flushes++;
    return PMPI_Win_flush(rank, window);
}

int MPI_Win_flush_local(int rank, MPI_Win window) {
    counts.flushes++;
    return PMPI_Win_flush_local(rank, window);
}

static void send(long *words) {
    long local[WORDS] = {7};
    counts = (struct counts){0};
    shmem_long_put(words, local, 1, 1);
    local[0] = 0; /* the put has its own copy */
    EXPECT_EQ(counts.one_sided, 1);
    EXPECT_EQ(counts.flushes, 0);

    for (long i = 0; i < WORDS; i++) local[i] = i;
    counts = (struct counts){0};
    shmem_long_iput(words + 1, local, 3, 1, WORDS, 1);
    shmem_quiet();
    shmem_long_iget(local, words + 1, 1, 3, WORDS, 1);
    EXPECT_EQ(counts.messages, 2);
    EXPECT_EQ(counts.one_sided, 0);
    for (long i = 0; i < WORDS; i++) EXPECT_EQ(local[i], i);

    counts = (struct counts){0};
    shmem_ctx_session_start(SHMEM_CTX_DEFAULT, SHMEM_CTX_SESSION_BATCH, NULL, 0);
    for (long i = 0; i < WORDS; i++) {
        shmem_long_p(words + 3 * i + 2, -i, 1);
        for (int j = 0; j < 10; j++) shmem_long_atomic_add(words + 3 * i + 3, i, 1);
    }
    shmem_ctx_session_stop(SHMEM_CTX_DEFAULT);
    EXPECT_EQ(counts.one_sided, 0);
    EXPECT(counts.messages < WORDS / 10);
}

int main(void) {
    shmem_init();
    long *words = shmem_calloc(3 * WORDS + 1, sizeof *words);
    if (shmem_my_pe() == 0) send(words);
    shmem_barrier_all();
    for (long i = 0; shmem_my_pe() == 1 && i < WORDS; i++) {
        EXPECT_EQ(words[0], 7);
        EXPECT_EQ(words[3 * i + 2], -i);
        EXPECT_EQ(words[3 * i + 3], 10 * i);
    }
    shmem_finalize();
}
