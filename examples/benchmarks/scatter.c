// Small puts and non-fetching atomics from PE 0 to scattered words of the last PE, with one quiet
// at the end: plainly, and in a batch session where the library has sessions.
#include "harness.h"

enum { SLOTS = 1 << 16 };

static long *table;
static size_t issued;

// Visits every slot once in SLOTS operations, and never two neighbours in a row.
static size_t slot_of(size_t operation) { return operation * 40503 % SLOTS; }

static void prepare(size_t size) {
    (void)size;
    memset(table, 0, SLOTS * sizeof *table);
    issued = 0;
}

static void issue_puts(long count) {
    for (; me == 0 && count > 0; count--) {
        size_t slot = slot_of(issued++);
        shmem_long_p(&table[slot], pattern(0, slot), pes - 1);
    }
}

static void issue_adds(long count) {
    for (; me == 0 && count > 0; count--)
        shmem_long_atomic_add(&table[slot_of(issued++)], 1, pes - 1);
}

static void run_put(size_t size, long count) {
    (void)size;
    issue_puts(count);
    shmem_quiet();
}

static void run_add(size_t size, long count) {
    (void)size;
    issue_adds(count);
    shmem_quiet();
}

static long visits(size_t operation, long total) {
    return total / SLOTS + ((long)operation < total % SLOTS);
}

static bool check_put(size_t size, long total) {
    (void)size;
    for (size_t i = 0; me == pes - 1 && i < SLOTS; i++)
        if (table[slot_of(i)] != (visits(i, total) ? pattern(0, slot_of(i)) : 0)) return false;
    return true;
}

static bool check_add(size_t size, long total) {
    (void)size;
    for (size_t i = 0; me == pes - 1 && i < SLOTS; i++)
        if (table[slot_of(i)] != visits(i, total)) return false;
    return true;
}

#if SHMEM_IS_AT_LEAST(1, 6)
static void in_batch(void (*issue)(long count), long count) {
    shmem_ctx_session_config_t config = {0};
    shmem_ctx_session_start(SHMEM_CTX_DEFAULT, SHMEM_CTX_SESSION_BATCH, &config, 0);
    issue(count);
    shmem_ctx_session_stop(SHMEM_CTX_DEFAULT);
    shmem_quiet();
}

static void run_batch_put(size_t size, long count) {
    (void)size;
    in_batch(issue_puts, count);
}

static void run_batch_add(size_t size, long count) {
    (void)size;
    in_batch(issue_adds, count);
}
#endif

static const bench_row rows[] = {
    {"scatter_put", prepare, run_put, check_put, .fixed_size = 8},
    {"scatter_add", prepare, run_add, check_add, .fixed_size = 8},
#if SHMEM_IS_AT_LEAST(1, 6)
    {"batch_put", prepare, run_batch_put, check_put, .fixed_size = 8},
    {"batch_add", prepare, run_batch_add, check_add, .fixed_size = 8},
#endif
};

int main(int argc, char **argv) {
    bench_start(argc, argv, rows, COUNT_OF(rows), "8");
    require_two_pes();
    table = symmetric(SLOTS * sizeof *table);
    return bench_run();
}
