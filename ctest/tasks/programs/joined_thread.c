/* The main program joins a thread that waits for a task, which is made before the wait or well
 * into it. */
#include "common.h"

#include <pthread.h>

static long word;

static void satisfy(void *promise) {
    shmem_long_atomic_add(&word, 1, next_pe);
    shmemx_promise_satisfy(promise, &word);
}

static void *await(void *promise) { return shmemx_future_wait(shmemx_promise_future(promise)); }

int main(int argc, char **argv) {
    EXPECT_EQ(argc, 2);
    start();
    shmemx_promise_t promise = shmemx_promise_create();
    pthread_t thread;
    EXPECT_EQ(pthread_create(&thread, NULL, await, promise), 0);
    if (!strcmp(argv[1], "wait-first")) nap_ms(50);
    shmem_task_nbi(satisfy, promise);
    void *value;
    pthread_join(thread, &value);
    EXPECT(value == &word);
    shmem_barrier_all();
    EXPECT_EQ(word, 1);
    shmem_finalize();
    shmemx_promise_destroy(promise);
    return 0;
}
