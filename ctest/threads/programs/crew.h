/* Threads for the tests. They are POSIX threads, since ThreadSanitizer cannot see into OpenMP. */
#ifndef ORIEL_TEST_CREW_H
#define ORIEL_TEST_CREW_H

#include "expect.h"

#include <pthread.h>
#include <shmemx.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <string.h>
#include <unistd.h>

enum { MAX_CREW = 16, MAX_PES = 8 };

typedef void crew_job(int thread);

struct worker {
    pthread_t id;
    crew_job *job;
    int number;
};

static int me, pes, next, previous;

static inline void start_pe(int level) {
    int provided;
    EXPECT_EQ(shmem_init_thread(level, &provided), 0);
    EXPECT(provided >= level);
    me = shmem_my_pe();
    pes = shmem_n_pes();
    EXPECT(pes <= MAX_PES);
    next = (me + 1) % pes;
    previous = (me + pes - 1) % pes;
}

static inline void *worker_main(void *state) {
    const struct worker *worker = state;
    worker->job(worker->number);
    return NULL;
}

static inline void start_worker(struct worker *worker, crew_job *job, int number) {
    *worker = (struct worker){.job = job, .number = number};
    EXPECT_EQ(pthread_create(&worker->id, NULL, worker_main, worker), 0);
}

static inline void join_worker(const struct worker *worker) {
    EXPECT_EQ(pthread_join(worker->id, NULL), 0);
}

static inline void run_crew(int threads, crew_job *job) {
    struct worker crew[MAX_CREW] = {0};
    for (int i = 0; i < threads; i++) start_worker(&crew[i], job, i);
    for (int i = 0; i < threads; i++) join_worker(&crew[i]);
}

static inline shmem_ctx_t new_context(long options) {
    shmem_ctx_t context;
    EXPECT_EQ(shmem_ctx_create(options, &context), 0);
    return context;
}

/* Waits without calling the library. */
static inline void sleep_until(const atomic_long *word, long least) {
    while (*word < least) usleep(100);
}

#endif
