// Collectives over all PEs: the active-set forms, and the team forms where the library has them.
// A size is the bytes that one PE gives; in an all-to-all, that it gives to each PE.
#include "harness.h"

static long *source, *dest, *work, *syncs;
static size_t work_words;
static int turn;

static size_t words_of(size_t size) { return size / sizeof(long); }

// Calls follow each other with no barrier between. The broadcast's root moves on each time, so
// after pes + 1 calls every PE has left the first, and its pSync array is free again.
static long *next_sync(void) {
    turn = turn == pes ? 0 : turn + 1;
    return &syncs[(size_t)turn * SHMEM_SYNC_SIZE];
}

static int next_root(int root) { return root + 1 == pes ? 0 : root + 1; }

static void prepare(size_t size) {
    fill(source, words_of(size) * (size_t)pes, me);
    memset(dest, 0, size * (size_t)pes);
}

static void run_barrier_all(size_t size, long count) {
    (void)size;
    for (long i = 0; i < count; i++) shmem_barrier_all();
}

static void run_barrier(size_t size, long count) {
    (void)size;
    for (long i = 0; i < count; i++) shmem_barrier(0, 0, pes, syncs);
}

static void run_sum(size_t size, long count) {
    for (long i = 0; i < count; i++)
        shmem_long_sum_to_all(dest, source, (int)words_of(size), 0, 0, pes,
                              &work[(size_t)(i & 1) * work_words], next_sync());
}

static void run_broadcast(size_t size, long count) {
    for (int root = 0; count-- > 0; root = next_root(root))
        shmem_broadcast64(dest, source, words_of(size), root, 0, 0, pes, next_sync());
}

static void run_collect(size_t size, long count) {
    for (long i = 0; i < count; i++)
        shmem_collect64(dest, source, words_of(size), 0, 0, pes, next_sync());
}

static void run_fcollect(size_t size, long count) {
    for (long i = 0; i < count; i++)
        shmem_fcollect64(dest, source, words_of(size), 0, 0, pes, next_sync());
}

static void run_alltoall(size_t size, long count) {
    for (long i = 0; i < count; i++)
        shmem_alltoall64(dest, source, words_of(size), 0, 0, pes, next_sync());
}

// A put made before the barrier must be there after it.
static bool orders_a_put(void (*barrier)(size_t size, long count)) {
    shmem_long_p(dest, pattern(me, 0), (me + 1) % pes);
    shmem_quiet();
    barrier(0, 1);
    return *dest == pattern((me + pes - 1) % pes, 0);
}

static bool check_barrier_all(size_t size, long total) {
    (void)size, (void)total;
    return orders_a_put(run_barrier_all);
}

static bool check_barrier(size_t size, long total) {
    (void)size, (void)total;
    return orders_a_put(run_barrier);
}

static bool check_sum(size_t size, long total) {
    (void)total;
    long difference = 0, sum_of_pe_numbers = (long)pes * (pes - 1) / 2;
    for (size_t i = 0; i < words_of(size); i++)
        difference |= dest[i] ^ (pattern(0, i) * pes + sum_of_pe_numbers);
    return difference == 0;
}

// The timed calls had many roots, so one more call, from PE 0, settles what dest must hold.
static bool delivers_from_root(void (*broadcast)(size_t size, long count), size_t size) {
    memset(dest, 0, size);
    shmem_barrier_all();
    broadcast(size, 1);
    return me == 0 || holds_pattern(dest, words_of(size), 0, 0);
}

static bool check_broadcast(size_t size, long total) {
    (void)total;
    return delivers_from_root(run_broadcast, size);
}

static bool holds_a_block_from_each(size_t words, size_t first) {
    for (int pe = 0; pe < pes; pe++)
        if (!holds_pattern(&dest[(size_t)pe * words], words, pe, first)) return false;
    return true;
}

static bool check_collect(size_t size, long total) {
    (void)total;
    return holds_a_block_from_each(words_of(size), 0);
}

static bool check_alltoall(size_t size, long total) {
    (void)total;
    return holds_a_block_from_each(words_of(size), words_of(size) * (size_t)me);
}

#if SHMEM_IS_AT_LEAST(1, 5)
static void run_team_sync(size_t size, long count) {
    (void)size;
    for (long i = 0; i < count; i++) shmem_team_sync(SHMEM_TEAM_WORLD);
}

static void run_team_sum(size_t size, long count) {
    for (long i = 0; i < count; i++)
        shmem_long_sum_reduce(SHMEM_TEAM_WORLD, dest, source, words_of(size));
}

static void run_team_broadcast(size_t size, long count) {
    for (int root = 0; count-- > 0; root = next_root(root))
        shmem_long_broadcast(SHMEM_TEAM_WORLD, dest, source, words_of(size), root);
}

static void run_team_collect(size_t size, long count) {
    for (long i = 0; i < count; i++)
        shmem_long_collect(SHMEM_TEAM_WORLD, dest, source, words_of(size));
}

static void run_team_fcollect(size_t size, long count) {
    for (long i = 0; i < count; i++)
        shmem_long_fcollect(SHMEM_TEAM_WORLD, dest, source, words_of(size));
}

static void run_team_alltoall(size_t size, long count) {
    for (long i = 0; i < count; i++)
        shmem_long_alltoall(SHMEM_TEAM_WORLD, dest, source, words_of(size));
}

static bool check_team_sync(size_t size, long total) {
    (void)size, (void)total;
    return orders_a_put(run_team_sync);
}

static bool check_team_broadcast(size_t size, long total) {
    (void)total;
    return delivers_from_root(run_team_broadcast, size);
}
#endif

static const bench_row rows[] = {
    {"barrier_all", prepare, run_barrier_all, check_barrier_all, .fixed_size = 8},
    {"barrier", prepare, run_barrier, check_barrier, .fixed_size = 8},
    {"sum", prepare, run_sum, check_sum, .fixed_size = 0},
    {"broadcast", prepare, run_broadcast, check_broadcast, .fixed_size = 0},
    {"collect", prepare, run_collect, check_collect, .fixed_size = 0},
    {"fcollect", prepare, run_fcollect, check_collect, .fixed_size = 0},
    {"alltoall", prepare, run_alltoall, check_alltoall, .fixed_size = 0},
#if SHMEM_IS_AT_LEAST(1, 5)
    {"team_sync", prepare, run_team_sync, check_team_sync, .fixed_size = 8},
    {"team_sum", prepare, run_team_sum, check_sum, .fixed_size = 0},
    {"team_broadcast", prepare, run_team_broadcast, check_team_broadcast, .fixed_size = 0},
    {"team_collect", prepare, run_team_collect, check_collect, .fixed_size = 0},
    {"team_fcollect", prepare, run_team_fcollect, check_collect, .fixed_size = 0},
    {"team_alltoall", prepare, run_team_alltoall, check_alltoall, .fixed_size = 0},
#endif
};

int main(int argc, char **argv) {
    bench_start(argc, argv, rows, COUNT_OF(rows), DEFAULT_SIZES);
    source = symmetric(bench.largest_size * (size_t)pes);
    dest = symmetric(bench.largest_size * (size_t)pes);
    work_words = words_of(bench.largest_size) / 2 + 1 + SHMEM_REDUCE_MIN_WRKDATA_SIZE;
    work = symmetric(2 * work_words * sizeof(long));
    size_t sync_words = (size_t)(pes + 1) * SHMEM_SYNC_SIZE;
    syncs = symmetric(sync_words * sizeof(long));
    for (size_t i = 0; i < sync_words; i++) syncs[i] = SHMEM_SYNC_VALUE;
    return bench_run();
}
