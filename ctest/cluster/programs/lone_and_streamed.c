/* Where only streams are aggregated: which of PE 0's operations use a window, counted by PMPI. */
#include "expect.h"

#include <mpi.h>
#include <shmem.h>
#include <unistd.h>

enum { WORDS = 50000, LONE = 60, PAUSE_US = 20000 };

static _Thread_local long one_sided;
static long local[WORDS];

int MPI_Put(const void *source, int count, MPI_Datatype type, int rank, MPI_Aint at,
            int their_count, MPI_Datatype their_type, MPI_Win window) {
    one_sided++;
    return PMPI_Put(source, count, type, rank, at, their_count, their_type, window);
}

int MPI_Get(void *dest, int count, MPI_Datatype type, int rank, MPI_Aint at, int their_count,
            MPI_Datatype their_type, MPI_Win window) {
    one_sided += count > 1; /* a ping has one byte */
    return PMPI_Get(dest, count, type, rank, at, their_count, their_type, window);
}

int MPI_Fetch_and_op(const void *operand, void *old, MPI_Datatype type, int rank, MPI_Aint at,
                     MPI_Op op, MPI_Win window) {
    one_sided += rank != shmem_my_pe();
    return PMPI_Fetch_and_op(operand, old, type, rank, at, op, window);
}

/* Two words, since some MPIs need a single word to be put as an atomic. */
static void put_pair(long *words, long i) { shmem_long_put(&words[i], (long[]){i, i + 1}, 2, 1); }

static void expect_a_stream(void) {
    EXPECT(one_sided < WORDS / 10);
    one_sided = 0;
}

static void expect_a_lone_put(long *words) {
    one_sided = 0;
    put_pair(words, 0);
    EXPECT_EQ(one_sided, 1);
}

int main(void) {
    shmem_init();
    long *words = shmem_calloc(WORDS, sizeof *words);
    if (shmem_my_pe() == 0) {
        expect_a_lone_put(words);
        for (long i = 0; i < WORDS; i += 2) put_pair(words, i);
        expect_a_stream();
        shmem_fence();
        for (long i = 0; i < WORDS; i++) shmem_long_atomic_add(&words[i], 5, 1);
        EXPECT_EQ(shmem_long_atomic_fetch(&words[WORDS - 1], 1), WORDS + 4);
        shmem_quiet();
        expect_a_stream();
        for (long i = 0; i < WORDS; i++) shmem_long_get_nbi(&local[i], &words[i], 1, 1);
        shmem_quiet();
        expect_a_stream();
        for (long i = 0; i < WORDS; i++) EXPECT_EQ(local[i], i + 5);

        expect_a_lone_put(words);
        for (long i = 0; i < WORDS; i += 2) put_pair(words, i);
        for (int i = 0; i < LONE; i++) {
            usleep(PAUSE_US);
            expect_a_lone_put(words);
        }
    }
    shmem_finalize();
    return 0;
}
