// Small operations between PEs 0 and 1, while any other PEs sleep. On hosts of 1 + 1 PEs they cross
// the network; on 2 + 1 they show what host-mates pay for being in a cluster job.
#include "harness.h"

#include <limits.h>

enum { SLOTS = 1 << 16, GETS_A_QUIET = 256, PAYLOAD = 8, STORED = 42, LOCKS = 8 };

static struct {
    _Alignas(128) long word;
    _Alignas(128) long stored;
    _Alignas(128) long flag;
    _Alignas(128) long payload[PAYLOAD];
    _Alignas(128) long sums[2], work[2][SHMEM_REDUCE_MIN_WRKDATA_SIZE];
    _Alignas(128) long table[SLOTS];
} * heap;

static long static_word, barrier_sync[SHMEM_BARRIER_SYNC_SIZE], sum_sync[2][SHMEM_REDUCE_SYNC_SIZE];
static long issued, wrong, *lock;

static void prepare(size_t size) {
    (void)size;
    memset(heap, 0, sizeof *heap);
    heap->stored = STORED;
    static_word = issued = wrong = 0;
}

static long *next_slot(void) { return &heap->table[issued++ * 40503 % SLOTS]; }

static void put_and_quiet(long *word, long count) {
    for (; me == 0 && count > 0; count--) {
        shmem_long_p(word, 1, 1);
        shmem_quiet();
    }
}

static void run_put_quiet(size_t size, long count) {
    (void)size;
    put_and_quiet(&heap->word, count);
}

static void run_static_put(size_t size, long count) {
    (void)size;
    put_and_quiet(&static_word, count);
}

static void run_get(size_t size, long count) {
    (void)size;
    long errors = 0;
    for (; me == 0 && count > 0; count--) errors += shmem_long_g(&heap->stored, 1) != STORED;
    wrong += errors;
}

static void run_fetch_add(size_t size, long count) {
    (void)size;
    for (; me == 0 && count > 0; count--)
        if (shmem_long_atomic_fetch_add(&heap->word, 1, 1) != issued++) wrong++;
}

static void run_compare_swap(size_t size, long count) {
    (void)size;
    for (; me == 0 && count > 0; count--, issued++)
        wrong += shmem_long_atomic_compare_swap(&heap->word, issued, issued + 1, 1) != issued;
}

// Both PEs take the lock, and add 1 to a word under it.
static void run_lock(size_t size, long count) {
    (void)size;
    for (; count > 0; count--) {
        shmem_set_lock(lock);
        shmem_long_p(&heap->word, shmem_long_g(&heap->word, 1) + 1, 1);
        shmem_quiet();
        shmem_clear_lock(lock);
    }
}

static void run_put_rate(size_t size, long count) {
    (void)size;
    for (; me == 0 && count > 0; count--) shmem_long_p(next_slot(), 1, 1);
    shmem_quiet();
}

static void run_add_rate(size_t size, long count) {
    (void)size;
    for (; me == 0 && count > 0; count--) shmem_long_atomic_add(next_slot(), 1, 1);
    shmem_quiet();
}

static void run_get_rate(size_t size, long count) {
    (void)size;
    long landed[GETS_A_QUIET] = {me == 0 ? 0 : STORED};
    for (long i = 0; me == 0 && i < count; i++) {
        shmem_long_get_nbi(&landed[i % GETS_A_QUIET], &heap->stored, 1, 1);
        if (i % GETS_A_QUIET == GETS_A_QUIET - 1) shmem_quiet();
    }
    shmem_quiet();
    wrong += landed[0] != STORED;
}

static void hand_over(long turn) {
    long data[PAYLOAD];
    for (int i = 0; i < PAYLOAD; i++) data[i] = turn;
    shmem_long_put(heap->payload, data, PAYLOAD, 1 - me);
    shmem_fence();
    shmem_long_atomic_set(&heap->flag, turn, 1 - me);
}

// Data, a fence and a flag, there and back.
static void run_handoff(size_t size, long count) {
    (void)size;
    for (; count > 0; count--) {
        long turn = ++issued;
        if (me == 0) hand_over(turn);
        shmem_long_wait_until(&heap->flag, SHMEM_CMP_GE, turn);
        wrong += heap->payload[PAYLOAD - 1] != turn;
        if (me == 1) hand_over(turn);
    }
}

static void run_barrier(size_t size, long count) {
    (void)size;
    for (; count > 0; count--) shmem_barrier(0, 0, 2, barrier_sync);
}

static void run_sum(size_t size, long count) {
    (void)size;
    for (; count > 0; count--) {
        long side = issued++ % 2;
        shmem_long_sum_to_all(&heap->sums[side], &heap->stored, 1, 0, 0, 2, heap->work[side],
                              sum_sync[side]);
        wrong += heap->sums[side] != 2L * STORED;
    }
}

static long table_total(void) {
    long total = 0;
    for (int i = 0; i < SLOTS; i++) total += heap->table[i];
    return total;
}

static bool check_results(size_t size, long total) {
    (void)size, (void)total;
    return wrong == 0;
}

static bool check_word(size_t size, long total) {
    (void)size, (void)total;
    return heap->word + static_word == me;
}

static bool check_lock(size_t size, long total) {
    (void)size;
    return me == 0 || heap->word == 2 * total;
}

static bool check_puts(size_t size, long total) {
    (void)size;
    return me == 0 || table_total() == (total < SLOTS ? total : SLOTS);
}

static bool check_adds(size_t size, long total) {
    (void)size;
    return me == 0 || table_total() == total;
}

static const bench_row rows[] = {
    {"put_quiet", prepare, run_put_quiet, check_word, .fixed_size = 8},
    {"static_put", prepare, run_static_put, check_word, .fixed_size = 8},
    {"get", prepare, run_get, check_results, .fixed_size = 8},
    {"fetch_add", prepare, run_fetch_add, check_results, .fixed_size = 8},
    {"compare_swap", prepare, run_compare_swap, check_results, .fixed_size = 8},
    {"lock", prepare, run_lock, check_lock, .fixed_size = 8},
    {"put_rate", prepare, run_put_rate, check_puts, .fixed_size = 8},
    {"add_rate", prepare, run_add_rate, check_adds, .fixed_size = 8},
    {"get_rate", prepare, run_get_rate, check_results, .fixed_size = 8},
    {"handoff", prepare, run_handoff, check_results, .fixed_size = 8},
    {"barrier", prepare, run_barrier, check_results, .fixed_size = 8},
    {"sum_8", prepare, run_sum, check_results, .fixed_size = 8},
};

// A library keeps a lock's state on a PE that its address decides, which may be one that sleeps.
// So every library gets the one of several locks that PE 0 takes fastest.
static long *nearest_lock(void) {
    long *locks = symmetric(LOCKS * sizeof(long)), nearest = 0, least_ns = LONG_MAX;
    memset(locks, 0, LOCKS * sizeof(long));
    shmem_barrier_all();
    for (long i = 0; me == 0 && i < 4L * LOCKS; i++) {
        long start = now_ns();
        shmem_set_lock(&locks[i % LOCKS]);
        shmem_clear_lock(&locks[i % LOCKS]);
        long elapsed = now_ns() - start;
        if (elapsed < least_ns) least_ns = elapsed, nearest = i % LOCKS;
    }
    return &locks[max_over_pes(nearest)];
}

// Runs the rows on PEs 0 and 1 alone. The others sleep, and leave the cores to those two.
static int run_on_pair(void) {
    long *done = symmetric((1 + SHMEM_BARRIER_SYNC_SIZE) * sizeof(long));
    bench.pair_sync = done + 1;
    *done = 0;
    for (int i = 0; i < SHMEM_BARRIER_SYNC_SIZE; i++) bench.pair_sync[i] = SHMEM_SYNC_VALUE;
    shmem_barrier_all();
    pes = 2;
    if (me < 2) run_rows();
    for (int pe = 2; me == 0 && pe < shmem_n_pes(); pe++) shmem_long_atomic_set(done, 1, pe);
    // Open MPI's shmem_test makes no progress, so its sleepers leave when the rows must be over.
    long until = now_ns() + 1000000000L + 20 * bench.sample_ns * (long)COUNT_OF(rows);
    while (me >= 2 && !shmem_long_test(done, SHMEM_CMP_EQ, 1) && now_ns() < until) usleep(20000);
    shmem_barrier_all();
    shmem_finalize();
    return 0;
}

int main(int argc, char **argv) {
    for (int i = 0; i < SHMEM_BARRIER_SYNC_SIZE; i++) barrier_sync[i] = SHMEM_SYNC_VALUE;
    for (int i = 0; i < SHMEM_REDUCE_SYNC_SIZE; i++)
        sum_sync[0][i] = sum_sync[1][i] = SHMEM_SYNC_VALUE;
    bench_start(argc, argv, rows, COUNT_OF(rows), "8");
    require_two_pes();
    heap = symmetric(sizeof *heap);
    lock = nearest_lock();
    return run_on_pair();
}
