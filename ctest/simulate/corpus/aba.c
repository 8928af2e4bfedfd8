/* While PE 0 pops a node from a lock-free stack, PE 1 pops two and pushes the first back. The top
 * looks the same, so PE 0 makes a node the top that PE 1 owns. */
// says: expected
#include "../../check/corpus/corpus.h"

enum { NODE = 0xff, VERSION = 0x100 };

static long top = 1, next[4] = {0, 2, 3, 0}, owners[4];

static bool replace_top(long old, long node) {
    long version = fixed ? (old & ~NODE) + VERSION : 0;
    return shmem_long_atomic_compare_swap(&top, old, version | node, 0) == old;
}

static long pop(void) {
    for (;;) {
        long old = shmem_long_atomic_fetch(&top, 0);
        if (replace_top(old, shmem_long_atomic_fetch(&next[old & NODE], 0))) return old & NODE;
    }
}

static void push(long node) {
    for (;;) {
        long old = shmem_long_atomic_fetch(&top, 0);
        shmem_long_atomic_swap(&next[node], old & NODE, 0);
        if (replace_top(old, node)) return;
    }
}

static void run(void) {
    long kept = pop();
    if (me == 1) {
        long first = kept;
        kept = pop();
        push(first);
    }
    shmem_long_atomic_inc(&owners[kept], 0);
    shmem_barrier_all();
    if (me == 0) EXPECT_EQ(owners[top & NODE], 0);
}
