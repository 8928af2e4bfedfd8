/* argv[1] tasks are blocked at once, in each way that a task can block. */
#include "common.h"

static long tasks;
static atomic_long blocked, finished;
static long flag, lock, turns;
static shmemx_promise_t gate, *chain;

static void in_wait(void *unused) {
    (void)unused;
    blocked++;
    shmem_wait_until(&flag, SHMEM_CMP_EQ, 1);
    finished++;
}

static void in_future(void *unused) {
    (void)unused;
    blocked++;
    EXPECT_EQ(shmemx_future_wait(shmemx_promise_future(gate)), &gate);
    finished++;
}

static void in_scope_end(void *unused) {
    (void)unused;
    shmemx_future_t future = shmemx_promise_future(gate);
    atomic_long children = 0;
    shmem_task_scope_begin();
    shmemx_task_nbi_await(increment, &children, &future, 1);
    blocked++;
    shmem_task_scope_end();
    finished += children;
}

static void in_lock(void *unused) {
    (void)unused;
    blocked++;
    shmem_set_lock(&lock);
    turns++;
    shmem_clear_lock(&lock);
    finished++;
}

static void set_flag(void) { shmem_atomic_set(&flag, 1, me); }
static void open_gate(void) { shmemx_promise_satisfy(gate, &gate); }
static void clear_lock(void) { shmem_clear_lock(&lock); }

static void block_all(shmemx_task_fn *body, void (*release)(void)) {
    blocked = finished = 0;
    gate = shmemx_promise_create();
    shmem_task_scope_begin();
    for (long i = 0; i < tasks; i++) shmem_task_nbi(body, NULL);
    yield_until(&blocked, tasks);
    EXPECT_EQ(finished, 0);
    release();
    shmem_task_scope_end();
    EXPECT_EQ(finished, tasks);
    shmemx_promise_destroy(gate);
}

static void wait_for_next_iteration(int index, void *unused) {
    (void)unused;
    long later = index + 1 < tasks
                     ? as_number(shmemx_future_wait(shmemx_promise_future(chain[index + 1])))
                     : 0;
    shmemx_promise_satisfy(chain[index], as_pointer(later + 1));
}

static void iterations_block_on_each_other(void) {
    chain = calloc(tasks, sizeof(shmemx_promise_t));
    for (long i = 0; i < tasks; i++) chain[i] = shmemx_promise_create();
    shmem_parallel_for_nbi(wait_for_next_iteration, NULL, 0, (int)tasks);
    EXPECT_EQ(as_number(shmemx_future_wait(shmemx_promise_future(chain[0]))), tasks);
    shmem_barrier_all();
    for (long i = 0; i < tasks; i++) shmemx_promise_destroy(chain[i]);
    free(chain);
}

/* Far deeper than one stack holds. */
static void nest(void *depth) {
    volatile char frame[1000];
    frame[0] = 1;
    shmem_task_scope_begin();
    if (as_number(depth) < tasks) shmem_task_nbi(nest, as_pointer(as_number(depth) + 1));
    shmem_task_scope_end();
    finished += frame[0];
}

int main(int argc, char **argv) {
    EXPECT_EQ(argc, 2);
    tasks = atol(argv[1]);
    start();
    block_all(in_wait, set_flag);
    block_all(in_future, open_gate);
    block_all(in_scope_end, open_gate);
    shmem_set_lock(&lock);
    block_all(in_lock, clear_lock);
    EXPECT_EQ(turns, tasks);
    iterations_block_on_each_other();
    finished = 0;
    nest(as_pointer(1));
    EXPECT_EQ(finished, tasks);
    shmem_finalize();
    return 0;
}
