/* The main program joins threads that wait for tasks. The argument says how they wait, or what the
 * program has done before. */
#include "common.h"

#include <pthread.h>

enum { THREADS = 2, STEPS = 200 };

static const char *how;
static long word, flags[THREADS];
static shmemx_promise_t promises[THREADS];
static long steps; /* not atomic: one worker runs one task at a time */

static bool is(const char *text) { return strcmp(how, text) == 0; }

static void step(int index, void *unused) {
    (void)index, (void)unused;
    EXPECT_EQ(shmemx_my_worker(), 0);
    EXPECT_EQ(shmemx_n_workers(), 1);
    long before = steps;
    nanosleep(&(struct timespec){.tv_nsec = 10000}, NULL);
    steps = before + 1;
}

static void satisfy(void *number) {
    shmem_task_scope_begin();
    if (is("counted")) shmem_parallel_for_nbi(step, NULL, 0, STEPS);
    shmem_task_scope_end();
    shmem_long_atomic_add(&word, 1, next_pe);
    shmem_long_atomic_set(&flags[as_number(number)], 1, me);
    shmemx_promise_satisfy(promises[as_number(number)], &word);
}

static void *await(void *number) {
    shmemx_future_t future = shmemx_promise_future(promises[as_number(number)]);
    while (is("tests-future") && !shmemx_future_test(future)) continue;
    while (is("tests-word") && !shmem_long_test(&flags[as_number(number)], SHMEM_CMP_EQ, 1))
        continue;
    if (is("waits-on-word")) shmem_long_wait_until(&flags[as_number(number)], SHMEM_CMP_EQ, 1);
    void *value = shmemx_future_wait(future);
    EXPECT_EQ(shmemx_my_worker(), -1);
    return value;
}

int main(int argc, char **argv) {
    EXPECT_EQ(argc, 2);
    how = argv[1];
    int level;
    shmem_init_thread(strstr(how, "word") ? SHMEM_THREAD_MULTIPLE : SHMEM_THREAD_SINGLE, &level);
    start();
    if (is("counted")) EXPECT_EQ(shmemx_n_workers(), 1);
    pthread_t threads[THREADS];
    for (long i = 0; i < THREADS; i++) {
        promises[i] = shmemx_promise_create();
        EXPECT_EQ(pthread_create(&threads[i], NULL, await, as_pointer(i)), 0);
    }
    if (is("wait-first")) nap_ms(50);
    for (long i = 0; i < THREADS; i++) {
        if (is("pinned"))
            shmemx_task_nbi_at(satisfy, as_pointer(i), SHMEMX_COMM_WORKER);
        else
            shmem_task_nbi(satisfy, as_pointer(i));
    }
    for (int i = 0; i < THREADS; i++) {
        void *value;
        pthread_join(threads[i], &value);
        EXPECT(value == &word);
    }
    shmem_barrier_all();
    EXPECT_EQ(word, THREADS);
    EXPECT_EQ(steps, is("counted") ? THREADS * STEPS : 0);
    shmem_finalize();
    shmem_finalize(); /* start() has initialized again */
    for (int i = 0; i < THREADS; i++) shmemx_promise_destroy(promises[i]);
    return 0;
}
