/* A random tree of tasks, from the seed in argv[1], that block in every way. A walk of the same
 * tree without tasks gives the sums to expect. The library is shut down with the tree still
 * growing. */
#include "common.h"

enum { LIVES = 3, DEPTH = 7, MAX_CHILDREN = 4, FLAGS = 1 << 15 };
enum action { DETACH, JOIN, FUTURE, AWAIT, PIN, LOOP, WHEN, YIELD, ATOMIC, LOCK, ACTIONS };

/* A node is 56 random bits above its depth. */
static uint64_t child_of(uint64_t node, int index) {
    uint64_t x = (node + index + 1) * 0x9e3779b97f4a7c15;
    x = (x ^ x >> 29) * 0xbf58476d1ce4e5b9;
    return ((x ^ x >> 32) & ~0xffULL) | ((node & 0xff) + 1);
}

static int children_of(uint64_t node) {
    return (node & 0xff) == DEPTH ? 0 : 1 + (int)((node >> 8) % MAX_CHILDREN);
}

static enum action action_of(uint64_t node) { return (node >> 24) % ACTIONS; }

struct sums {
    uint64_t nodes;
    long atomics, locks;
};

static void walk(uint64_t node, struct sums *sums) {
    sums->nodes += node;
    sums->atomics += action_of(node) == ATOMIC;
    sums->locks += action_of(node) == LOCK && node >> 40 & 1;
    for (int i = 0; i < children_of(node); i++) walk(child_of(node, i), sums);
}

static _Atomic uint64_t node_sum;
static atomic_int next_flag;
static long atomics, lock, locked_count;
static int flags[FLAGS];

static void visit(void *argument);

static void visit_child(int index, void *parent) {
    visit(as_pointer((long)child_of(as_number(parent), index)));
}

struct joined {
    void *node;
    shmemx_promise_t promise;
    bool done; /* not atomic: the join must order it */
};

static void visit_joined(void *argument) {
    struct joined *child = argument;
    visit(child->node);
    child->done = true;
    if (child->promise) shmemx_promise_satisfy(child->promise, child);
}

static void set_flag(void *flag) { shmem_atomic_set((int *)flag, 1, me); }

static void spawn(enum action action, void *node, int index) {
    struct joined child = {
        node, action == FUTURE || action == AWAIT ? shmemx_promise_create() : NULL, false};
    shmemx_future_t future = child.promise ? shmemx_promise_future(child.promise) : NULL;
    if (action == JOIN) {
        shmem_task_scope_begin();
        shmem_task_nbi(visit_joined, &child);
        shmem_task_scope_end();
        EXPECT(child.done);
    } else if (action == FUTURE) {
        shmem_task_nbi(visit_joined, &child);
        EXPECT_EQ(shmemx_future_wait(future), &child);
        EXPECT(child.done);
    } else if (action == AWAIT) {
        shmemx_task_nbi_await(visit, node, &future, 1);
        shmemx_promise_satisfy(child.promise, NULL);
    } else if (action == PIN) {
        shmemx_task_nbi_at(visit, node, index % shmemx_n_workers());
    } else if (action == WHEN) {
        int *flag = &flags[next_flag++];
        EXPECT(flag < flags + FLAGS);
        shmem_task_nbi_when(visit, node, flag, SHMEM_CMP_EQ, 1);
        shmem_task_nbi(set_flag, flag);
        if (index % 2) shmem_wait_until(flag, SHMEM_CMP_EQ, 1);
    } else {
        shmem_task_nbi(visit, node);
    }
    shmemx_promise_destroy(child.promise);
}

static void visit(void *argument) {
    uint64_t node = as_number(argument);
    enum action action = action_of(node);
    if (action == YIELD) shmemx_task_yield();
    if (action == ATOMIC) shmem_atomic_fetch_inc(&atomics, next_pe);
    if (action == LOCK && node >> 40 & 1) {
        shmem_set_lock(&lock);
        shmem_p(&locked_count, shmem_g(&locked_count, 0) + 1, 0);
        shmem_clear_lock(&lock);
    }
    if (action == LOOP)
        shmem_parallel_for_nbi(visit_child, argument, 0, children_of(node));
    else
        for (int i = 0; i < children_of(node); i++)
            spawn(action, as_pointer((long)child_of(node, i)), i);
    node_sum += node;
}

int main(int argc, char **argv) {
    EXPECT_EQ(argc, 2);
    struct sums expected = {0};
    for (int life = 0; life < LIVES; life++) {
        uint64_t root = child_of(atol(argv[1]) << 8, life) & ~0xffULL;
        walk(root, &expected);
        start();
        shmem_task_nbi(visit, as_pointer((long)root));
        shmem_finalize();
        EXPECT_EQ(node_sum, expected.nodes);
        EXPECT_EQ(atomics, expected.atomics);
        EXPECT_EQ(locked_count, me == 0 ? pes * expected.locks : 0);
    }
    return 0;
}
