/* Scopes, loops, futures and places, and what a barrier joins. */
#include "common.h"

#include <limits.h>
#include <pthread.h>

static atomic_long count;

static void spawn_tree(void *depth) {
    count++;
    for (int i = 0; depth && i < 2; i++)
        shmem_task_nbi(spawn_tree, as_pointer(as_number(depth) - 1));
}

static void scope_joins_descendants(void) {
    count = 0;
    shmem_task_scope_begin();
    shmem_task_nbi(spawn_tree, as_pointer(12));
    shmem_task_scope_end();
    EXPECT_EQ(count, 8191);
}

/* More tasks than a deque starts with, and more than one batch of a scope's credits. */
static void one_scope_takes_a_million_tasks(void) {
    count = 0;
    shmem_task_scope_begin();
    for (int i = 0; i < 1100000; i++) shmem_task_nbi(increment, &count);
    shmem_task_scope_end();
    EXPECT_EQ(count, 1100000);
}

static void wait_and_count(void *future) {
    shmemx_future_wait(future);
    count++;
}

static void inner_scope_ignores_outer_tasks(void) {
    shmemx_promise_t gate = shmemx_promise_create();
    count = 0;
    shmem_task_scope_begin();
    shmem_task_nbi(wait_and_count, shmemx_promise_future(gate));
    shmem_task_scope_begin();
    shmem_task_nbi(increment_late, &count);
    shmem_task_scope_end();
    EXPECT_EQ(count, 1);
    shmemx_promise_satisfy(gate, NULL);
    shmem_task_scope_end();
    EXPECT_EQ(count, 2);
    shmemx_promise_destroy(gate);
}

enum { MAX_ITERATIONS = 100003 };
static char visits[MAX_ITERATIONS];

static void visit(int index, void *first) { visits[index - as_number(first)]++; }

static void loop_runs_each_index_once(int first, int end) {
    memset(visits, 0, sizeof visits);
    shmem_task_scope_begin();
    shmem_parallel_for_nbi(visit, as_pointer(first), first, end);
    shmem_task_scope_end();
    for (long i = 0; i < MAX_ITERATIONS; i++) EXPECT_EQ(visits[i], first + i < end);
}

static void add_futures(void *argument) {
    shmemx_future_t *futures = argument;
    EXPECT(shmemx_future_test(futures[0]) && shmemx_future_test(futures[1]));
    count += as_number(shmemx_future_wait(futures[0])) + as_number(shmemx_future_wait(futures[1]));
}

static void satisfy_with_7(void *promise) { shmemx_promise_satisfy(promise, as_pointer(7)); }

static void futures_carry_values(void) {
    shmemx_promise_t a = shmemx_promise_create(), b = shmemx_promise_create();
    shmemx_future_t futures[] = {shmemx_promise_future(a), shmemx_promise_future(b),
                                 shmemx_promise_future(a)};
    count = 0;
    shmem_task_scope_begin();
    shmemx_task_nbi_await(add_futures, futures, futures, 3);
    EXPECT(!shmemx_future_test(futures[0]));
    shmem_task_nbi(satisfy_with_7, a);
    EXPECT_EQ(as_number(shmemx_future_wait(futures[0])), 7);
    nap_ms(2);
    EXPECT_EQ(count, 0);
    shmem_task_nbi(satisfy_with_7, b);
    while (!shmemx_future_test(futures[1])) continue;
    shmemx_task_nbi_await(add_futures, futures, futures, 2);
    shmemx_task_nbi_await(increment, &count, NULL, 0);
    shmem_task_scope_end();
    EXPECT_EQ(count, 29);
    shmemx_promise_destroy(a);
    shmemx_promise_destroy(b);
    shmemx_promise_destroy(NULL);
}

static void stay_on(void *worker) {
    static long word;
    EXPECT_EQ(shmemx_my_worker(), as_number(worker));
    shmemx_task_yield();
    EXPECT_EQ(shmemx_my_worker(), as_number(worker));
    shmem_atomic_fetch_inc(&word, next_pe);
    EXPECT_EQ(shmemx_my_worker(), as_number(worker));
    run_tasks((shmemx_task_fn *)free, 1);
    EXPECT_EQ(shmemx_my_worker(), as_number(worker));
    count++;
}

static void pinned_tasks_stay(void) {
    int workers = shmemx_n_workers();
    pthread_t main_thread = pthread_self();
    count = 0;
    shmem_task_scope_begin();
    for (int i = 0; i < 5 * workers; i++)
        shmemx_task_nbi_at(stay_on, as_pointer(i % workers), i % workers);
    shmem_task_scope_end();
    EXPECT_EQ(count, 5 * workers);
    EXPECT_EQ(shmemx_my_worker(), SHMEMX_COMM_WORKER);
    EXPECT(pthread_equal(pthread_self(), main_thread));
}

/* Ends only if every worker takes one of these tasks from the one that made them. */
static void meet(void *unused) {
    (void)unused;
    for (count++; count < shmemx_n_workers();) nap_ms(1);
}

static void sleeping_workers_wake_to_steal(void) {
    nap_ms(20);
    count = 0;
    run_tasks(meet, shmemx_n_workers());
}

static void *use_tasks_from_a_thread(void *promise) {
    EXPECT_EQ(shmemx_my_worker(), -1);
    shmem_task_nbi(spawn_tree, as_pointer(3));
    shmemx_promise_t reply = shmemx_promise_create();
    shmem_task_nbi(satisfy_with_7, reply);
    shmemx_promise_satisfy(promise, shmemx_future_wait(shmemx_promise_future(reply)));
    shmemx_promise_destroy(reply);
    return NULL;
}

static void other_threads_make_tasks(void) {
    shmemx_promise_t done = shmemx_promise_create();
    pthread_t thread;
    count = 0;
    EXPECT_EQ(pthread_create(&thread, NULL, use_tasks_from_a_thread, done), 0);
    EXPECT_EQ(as_number(shmemx_future_wait(shmemx_promise_future(done))), 7);
    pthread_join(thread, NULL);
    shmem_barrier_all();
    EXPECT_EQ(count, 15);
    shmemx_promise_destroy(done);
}

static void barrier_joins_every_open_scope(void) {
    count = 0;
    shmem_task_nbi(increment_late, &count);
    shmem_barrier_all();
    EXPECT_EQ(count, 1);

    shmem_task_nbi(increment_late, &count);
    shmem_task_scope_begin();
    shmem_task_nbi(increment_late, &count);
    shmem_barrier_all();
    EXPECT_EQ(count, 3);
    shmem_task_nbi(increment_late, &count);
    shmem_task_scope_end();
    EXPECT_EQ(count, 4);
}

static void call_barrier(void *gate) {
    shmem_task_scope_begin();
    shmem_task_nbi(increment_late, &count);
    shmem_barrier_all();
    EXPECT_EQ(count, 1);
    shmem_task_scope_end();
    shmemx_promise_satisfy(gate, NULL);
}

static void only_barrier_all_joins_and_only_the_callers_scopes(void) {
    static long sync[SHMEM_BARRIER_SYNC_SIZE];
    shmemx_promise_t gate = shmemx_promise_create();
    count = 0;
    shmem_task_scope_begin();
    shmem_task_nbi(wait_and_count, shmemx_promise_future(gate));
    shmem_sync_all();
    shmem_barrier(0, 0, pes, sync);
    shmem_free(shmem_malloc(8));
    shmem_task_nbi(call_barrier, gate);
    shmem_task_scope_end();
    EXPECT_EQ(count, 2);
    shmemx_promise_destroy(gate);
}

int main(void) {
    start();
    scope_joins_descendants();
    one_scope_takes_a_million_tasks();
    inner_scope_ignores_outer_tasks();
    loop_runs_each_index_once(0, MAX_ITERATIONS - 1);
    loop_runs_each_index_once(-7, 5);
    loop_runs_each_index_once(3, 4);
    loop_runs_each_index_once(3, 3);
    loop_runs_each_index_once(9, 3);
    loop_runs_each_index_once(INT_MAX - 1000, INT_MAX);
    loop_runs_each_index_once(INT_MIN, INT_MIN + 1000);
    futures_carry_values();
    pinned_tasks_stay();
    sleeping_workers_wake_to_steal();
    other_threads_make_tasks();
    barrier_joins_every_open_scope();
    only_barrier_all_joins_and_only_the_callers_scopes();
    shmem_finalize();
    return 0;
}
