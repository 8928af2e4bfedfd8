/* 10,000 contexts at once, then a million made and destroyed by two threads, leave no memory. */
#include "crew.h"

#include <limits.h>
#include <malloc.h>

enum { LIVE = 10000, CYCLES = 1000000, ROUNDS = 4, THREADS = 2, SLACK_BYTES = 64 << 10 };

static long *words, cycles;

static long bytes_in_use(void) {
    struct mallinfo2 use = mallinfo2();
    return (long)(use.uordblks + use.hblkhd);
}

static long options_for(long number) {
    static const long options[] = {0, SHMEM_CTX_PRIVATE, SHMEM_CTX_SERIALIZED, SHMEM_CTX_NOSTORE};
    return options[number % 4];
}

static void all_at_once(long value) {
    static shmem_ctx_t contexts[LIVE];
    for (int i = 0; i < LIVE; i++) contexts[i] = new_context(options_for(i));
    for (int i = 0; i < LIVE; i += 99) shmem_ctx_long_p(contexts[i], &words[i], value + i, next);
    for (int i = 0; i < LIVE; i++) shmem_ctx_destroy(contexts[i]);
    shmem_barrier_all();
    for (int i = 0; i < LIVE; i += 99) EXPECT_EQ(words[i], value + i);
    shmem_barrier_all();
}

static void cycle(int thread) {
    for (long i = 0; i < cycles; i++) {
        shmem_ctx_t context = new_context(options_for(i));
        if (i % 4999 == 0) {
            shmem_ctx_session_start(context, SHMEM_CTX_SESSION_BATCH, NULL, 0);
            shmem_ctx_long_p(context, &words[thread], i, next);
        }
        shmem_ctx_destroy(context);
    }
}

int main(void) {
    start_pe(SHMEM_THREAD_MULTIPLE);
    words = shmem_calloc(LIVE, sizeof *words);
    all_at_once(1);
    cycles = 20000;
    run_crew(THREADS, cycle);
    shmem_barrier_all();

    /* A leak shows in every round, and MPI's enlarging of a pool in one or two. */
    long least_growth = LONG_MAX;
    cycles = CYCLES / ROUNDS / THREADS;
    for (int round = 0; round < ROUNDS; round++) {
        long before = bytes_in_use();
        all_at_once(2 + round);
        if (me == 0) run_crew(THREADS, cycle);
        shmem_barrier_all();
        long growth = bytes_in_use() - before;
        if (growth < least_growth) least_growth = growth;
    }
    EXPECT(least_growth < SLACK_BYTES);
    shmem_finalize();
    return 0;
}
