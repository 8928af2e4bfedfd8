/* Makes the mistake that argv[1] names. */
#include "common.h"

#include <pthread.h>

static const char *mistake;
static long word[2];

static bool is(const char *name) { return strcmp(mistake, name) == 0; }

static long recurse(long depth) {
    volatile char frame[2000];
    frame[depth % 2000] = 1; /* with a constant index, Clang keeps only that byte */
    return depth ? recurse(depth - 1) + frame[depth % 2000] : 0;
}

static void in_task(void *unused) {
    (void)unused;
    if (is("task-leaves-scope-open")) shmem_task_scope_begin();
    if (is("task-ends-parents-scope")) shmem_task_scope_end();
    if (is("finalize-in-task")) shmem_finalize();
    if (is("overflow")) EXPECT_EQ(recurse(2000), 2000);
    if (is("wild-pointer")) *(volatile long *)as_pointer(word[0] + 8) = 1;
    if (is("global-exit")) shmem_global_exit(7);
    if (is("exit-in-task")) exit(0);
    if (is("bad-pe")) shmem_long_p(word, 1, 99);
}

static void in_loop(int index, void *unused) {
    (void)unused;
    if (is("iteration-leaves-scope-open") && index % 2 == 0) shmem_task_scope_begin();
    if (is("iteration-leaves-scope-open") && index % 2 == 1) shmem_task_scope_end();
}

static void *in_thread(void *unused) {
    shmem_task_scope_begin();
    return unused;
}

static void *satisfy_late(void *promise) {
    for (int i = 0; i < 7; i++) nap_ms(500);
    shmemx_promise_satisfy(promise, NULL);
    return NULL;
}

static void *await_in_thread(void *future) { return shmemx_future_wait(future); }

static void with_promises(void) {
    shmemx_promise_t promise = shmemx_promise_create();
    shmemx_future_t futures[] = {shmemx_promise_future(promise), NULL};
    if (is("null-await-body")) shmemx_task_nbi_await(NULL, NULL, futures, 1);
    if (is("null-among-futures")) shmemx_task_nbi_await(free, NULL, futures, 2);
    if (is("null-future")) shmemx_future_wait(NULL);
    if (is("null-promise")) shmemx_promise_satisfy(NULL, NULL);
    if (is("never-satisfied")) shmemx_future_wait(futures[0]);
    pthread_t thread;
    if (is("satisfied-late") && !pthread_create(&thread, NULL, satisfy_late, promise))
        shmemx_future_wait(futures[0]);
    if (is("thread-waits") && !pthread_create(&thread, NULL, await_in_thread, futures[0])) {
        satisfy_late(promise);
        pthread_join(thread, NULL);
    }
    if (is("exit-before-tasks-end")) shmemx_task_nbi_await(free, NULL, futures, 1);
    if (is("exit-before-tasks-end")) exit(0);
    if (is("destroy-awaited")) shmemx_task_nbi_await(free, NULL, futures, 1);
    for (int i = 0; i < 2 && is("satisfied-twice"); i++) shmemx_promise_satisfy(promise, NULL);
    shmemx_promise_destroy(promise);
}

int main(int argc, char **argv) {
    EXPECT(argc >= 2);
    mistake = argv[1];
    if (is("before-init")) shmem_task_nbi(free, NULL);
    start();
    long local = 0;
    pthread_t thread;
    if (is("end-without-begin")) shmem_task_scope_end();
    if (is("finalize-in-scope")) shmem_task_scope_begin();
    if (is("null-body")) shmem_task_nbi(NULL, NULL);
    if (is("null-loop-body")) shmem_parallel_for_nbi(NULL, NULL, 0, 0);
    if (is("null-when-body")) shmem_task_nbi_when(NULL, NULL, word, SHMEM_CMP_EQ, 0);
    if (is("null-pinned-body")) shmemx_task_nbi_at(NULL, NULL, 0);
    if (is("no-such-worker")) shmemx_task_nbi_at(free, NULL, 2);
    if (is("bad-comparison")) shmem_task_nbi_when(free, NULL, word, 99, 0);
    if (is("private-word")) shmem_task_nbi_when(free, NULL, &local, SHMEM_CMP_EQ, 0);
    if (is("scope-in-thread") && !pthread_create(&thread, NULL, in_thread, NULL))
        pthread_join(thread, NULL);
    with_promises();

    shmem_task_scope_begin();
    shmemx_task_nbi_at(in_task, NULL, argc > 2 ? atoi(argv[2]) : 0);
    shmem_parallel_for_nbi(in_loop, NULL, 0, 4096);
    shmem_task_scope_end();
    shmem_finalize();
    if (is("after-finalize")) shmem_task_nbi(free, NULL);
    return 0;
}
