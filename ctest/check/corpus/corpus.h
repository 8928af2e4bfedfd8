/* The corpus is model-written. Each program has one bug, and is its own corrected twin when it is
 * run with an argument. Its first comment says what is wrong, and these lines steer the test:
 *   says: words that the report must hold     pes: how many, if not 2
 *   flags: for oshcc                          chaos: the bug gives a wrong answer under --chaos
 *   never: words that the report must not hold
 *   cure: words of advice that the report must hold. The twin does just what they say, and checks
 *         its answer, which must then be right under --strict and --chaos.
 * A comment "<-" marks each line that the report must name. */
#ifndef CORPUS_H
#define CORPUS_H

#include "expect.h"

#include <pthread.h>
#include <shmem.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifndef THREAD_LEVEL
#define THREAD_LEVEL SHMEM_THREAD_SINGLE
#endif

static bool fixed;
static int me, pes;

static void run(void);

static inline shmem_ctx_t new_context(long options) {
    shmem_ctx_t context;
    EXPECT_EQ(shmem_ctx_create(options, &context), 0);
    return context;
}

static inline shmem_team_t new_team(int start, int stride, int size) {
    shmem_team_t team;
    EXPECT_EQ(shmem_team_split_strided(SHMEM_TEAM_WORLD, start, stride, size, NULL, 0, &team), 0);
    return team;
}

static inline pthread_t start_thread(void *(*body)(void *), void *argument) {
    pthread_t thread;
    EXPECT_EQ(pthread_create(&thread, NULL, body, argument), 0);
    return thread;
}

int main(int argc, char **argv) {
    (void)argv;
    fixed = argc > 1;
    int provided;
    shmem_init_thread(THREAD_LEVEL, &provided);
    me = shmem_my_pe();
    pes = shmem_n_pes();
    run();
    shmem_finalize();
    return 0;
}

#endif
