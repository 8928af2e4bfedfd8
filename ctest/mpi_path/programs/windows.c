/* Usage: windows POOL [refuse]. Which MPI calls the MPI path makes, and on which windows, with a
 * pool of POOL duplicates. With "refuse", MPI grants no more than those. */
#include "expect.h"
#include "watcher.h"
#include "workarounds.h"

#include <shmem.h>

typedef unsigned long long window_set;

static const window_set heap_window = 1;
static window_set globals_window, duplicates;
static uint64_t global[4], *on_heap;
static int right;

static void forget(void) {
    for (enum event event = PUT; event <= FLUSH_ALL; event++) windows_with(event);
}

static void layout(int pool) {
    EXPECT(watch.windows[0].origin == ALLOCATED && covers(&watch.windows[0], on_heap));
    for (int i = 1; i < watch.window_count; i++) {
        EXPECT_EQ(watch.windows[i].origin, CREATED);
        *(covers(&watch.windows[i], global) ? &globals_window : &duplicates) |= 1ull << i;
        EXPECT(covers(&watch.windows[i], on_heap) != covers(&watch.windows[i], global));
    }
    EXPECT_EQ(__builtin_popcountll(globals_window), 1);
    EXPECT_EQ(__builtin_popcountll(duplicates), pool);
    EXPECT_EQ(windows_with(LOCK_ALL), heap_window | duplicates | globals_window);
}

static void expect_quiet_flushes(shmem_ctx_t ctx, window_set windows) {
    forget();
    shmem_ctx_quiet(ctx);
    EXPECT_EQ(windows_with(FLUSH_ALL), windows);
    EXPECT_EQ(windows_with(FLUSH) & ~windows, 0);
    shmem_ctx_quiet(ctx);
    EXPECT_EQ(windows_with(FLUSH_ALL) | windows_with(FLUSH), 0);
}

static window_set window_of(shmem_ctx_t ctx) {
    uint64_t got = 0;
    forget();
    shmem_ctx_uint64_put(ctx, &on_heap[0], (uint64_t[]){7, 0}, 2,
                         right); /* one word may be atomic */
    window_set window = windows_with(PUT);
    EXPECT_EQ(__builtin_popcountll(window), 1);
    expect_quiet_flushes(ctx, window);
    shmem_ctx_uint64_get_nbi(ctx, &got, &on_heap[0], 1, right);
    EXPECT_EQ(windows_with(GET), window);
    expect_quiet_flushes(ctx, window);
    EXPECT_EQ(got, 7);
    return window;
}

static void expect_fetch_and_op(MPI_Op op, window_set window) {
    EXPECT_EQ(windows_with(FETCH_AND_OP), window);
    EXPECT(watch.last_op == op);
    EXPECT_EQ(windows_with(COMPARE_AND_SWAP) | windows_with(ACCUMULATE), 0);
}

static void expect_bitwise(MPI_Op op, window_set window) {
    if (bitwise_by_swap && window == globals_window)
        EXPECT_EQ(windows_with(COMPARE_AND_SWAP), window);
    else
        expect_fetch_and_op(op, window);
}

static void atomics_use(window_set window, shmem_ctx_t ctx, uint64_t *words) {
    forget();
    shmem_ctx_uint64_atomic_swap(ctx, &words[1], 12, right);
    expect_fetch_and_op(MPI_REPLACE, window);
    EXPECT_EQ(shmem_ctx_uint64_atomic_fetch_add(ctx, &words[1], 1, right), 12);
    expect_fetch_and_op(MPI_SUM, window);
    EXPECT_EQ(shmem_ctx_uint64_atomic_fetch_and(ctx, &words[1], 7, right), 13);
    expect_bitwise(MPI_BAND, window);
    EXPECT_EQ(shmem_ctx_uint64_atomic_fetch_or(ctx, &words[1], 3, right), 5);
    expect_bitwise(MPI_BOR, window);
    EXPECT_EQ(shmem_ctx_uint64_atomic_fetch_xor(ctx, &words[1], 1, right), 7);
    expect_bitwise(MPI_BXOR, window);
    EXPECT_EQ(shmem_ctx_uint64_atomic_fetch(ctx, &words[1], right), 6);
    expect_fetch_and_op(MPI_NO_OP, window);
    EXPECT_EQ(shmem_ctx_uint64_atomic_compare_swap(ctx, &words[1], 6, 0, right), 6);
    EXPECT_EQ(windows_with(COMPARE_AND_SWAP), window);
    shmem_ctx_uint64_atomic_inc(ctx, &words[1], right);
    expect_fetch_and_op(MPI_SUM, window);
    shmem_ctx_putmem_signal(ctx, &words[2], "data", 5, &words[3], 1, SHMEM_SIGNAL_SET, right);
    expect_fetch_and_op(MPI_REPLACE, window);
    shmem_ctx_quiet(ctx);
}

static void locks_use(window_set window, long *lock) {
    forget();
    shmem_set_lock(lock);
    shmem_clear_lock(lock);
    EXPECT_EQ(windows_with(FETCH_AND_OP) | windows_with(COMPARE_AND_SWAP), window);
}

static void quiet_flushes_its_own_dirty_windows(shmem_ctx_t ctx, shmem_ctx_t other) {
    window_set own = window_of(ctx), others = window_of(other);
    shmem_ctx_uint64_p(other, &on_heap[2], 1, right);
    expect_quiet_flushes(ctx, 0);
    shmem_ctx_uint64_p(ctx, &global[0], 1, right);
    EXPECT_EQ(windows_with(PUT), globals_window);
    expect_quiet_flushes(ctx, globals_window);
    shmem_ctx_uint64_atomic_inc(ctx, &on_heap[1], right);
    expect_quiet_flushes(ctx, heap_window);
    shmem_ctx_uint64_p(ctx, &on_heap[0], 1, right);
    shmem_ctx_uint64_atomic_inc(ctx, &on_heap[1], right);
    shmem_ctx_uint64_atomic_inc(ctx, &global[1], right);
    expect_quiet_flushes(ctx, own | heap_window | globals_window);
    shmem_barrier_all(); /* quiets the default context alone */
    EXPECT_EQ(windows_with(FLUSH_ALL), 0);
    expect_quiet_flushes(other, others);
}

/* Each context has a window to itself while there are any, and then they share. */
static void contexts_draw_on_the_pool(shmem_ctx_t *contexts, int pool) {
    window_set taken = 0;
    for (int i = 0; i < pool + 2; i++) {
        EXPECT_EQ(shmem_ctx_create(0, &contexts[i]), 0);
        window_set window = window_of(contexts[i]);
        EXPECT(window & (i < pool ? duplicates & ~taken : duplicates | heap_window));
        taken |= window;
    }
    EXPECT_EQ(window_of(SHMEM_CTX_DEFAULT), heap_window);
}

static void private_contexts_share_their_threads_window(void) {
    shmem_ctx_t first, second, shared;
    EXPECT_EQ(shmem_ctx_create(SHMEM_CTX_PRIVATE, &first), 0);
    EXPECT_EQ(shmem_ctx_create(0, &shared), 0);
    EXPECT_EQ(shmem_ctx_create(SHMEM_CTX_PRIVATE, &second), 0);
    window_set window = window_of(first);
    EXPECT(window & duplicates && window_of(second) == window && window_of(shared) != window);
    shmem_ctx_destroy(first);
    shmem_ctx_destroy(second);
    shmem_ctx_destroy(shared);
}

int main(int argc, char **argv) {
    static long global_lock;
    int pool = atoi(argv[1]);
    if (argc > 2) watch.duplicates_allowed = pool;
    shmem_init();
    right = (shmem_my_pe() + 1) % shmem_n_pes();
    on_heap = shmem_calloc(5, sizeof *on_heap);
    layout(pool);
    int window_count = watch.window_count;

    shmem_ctx_t contexts[MAX_WINDOWS];
    for (int again = 0; again < 2; again++) { /* windows go back to the pool */
        contexts_draw_on_the_pool(contexts, pool);
        atomics_use(heap_window, contexts[0], on_heap);
        atomics_use(globals_window, contexts[0], global);
        quiet_flushes_its_own_dirty_windows(contexts[0], contexts[1]);
        for (int i = 0; i < pool + 2; i++) shmem_ctx_destroy(contexts[i]);
    }
    if (pool > 0) private_contexts_share_their_threads_window();
    locks_use(heap_window, (long *)&on_heap[4]);
    locks_use(globals_window, &global_lock);

    /* There has been one epoch, on the windows that start-up made. */
    EXPECT_EQ(watch.window_count, window_count);
    EXPECT_EQ(windows_with(LOCK_ALL) | windows_with(UNLOCK_ALL) | windows_with(FREE), 0);
    shmem_finalize();
    EXPECT_EQ(windows_with(FREE), heap_window | duplicates | globals_window);
    return 0;
}
