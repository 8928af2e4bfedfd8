// Random-access updates (GUPS): every PE xors random words of a table that is spread over all PEs.
// The size is the bytes of table on one PE. The value is nanoseconds an update on one PE, so the
// job does PEs / value giga-updates a second. Updates are atomic, and none may be lost.
#include "harness.h"

static unsigned long *table;
static uint64_t state;

static uint64_t seed_of(int pe) { return (uint64_t)(pe + 1) * 0x9e3779b97f4a7c15U; }

// Marsaglia's xorshift.
static uint64_t next_random(uint64_t x) {
    x ^= x << 13;
    x ^= x >> 7;
    return x ^ (x << 17);
}

// Each half of the random number is scaled to its range, which takes no division.
static int owner_of(uint64_t random) { return (int)(((random >> 32) * (uint64_t)pes) >> 32); }

static size_t index_of(uint64_t random, size_t size) {
    return (size_t)(((random & UINT32_MAX) * (size / sizeof *table)) >> 32);
}

// Reading a word of every page keeps the page faults of shared memory out of the timing.
static void prepare(size_t size) {
    memset(table, 0, size);
    state = seed_of(me);
    shmem_barrier_all();
    for (int pe = 0; pe < pes; pe++)
        for (size_t i = 0; i < size / sizeof *table; i += 4096 / sizeof *table)
            require(shmem_long_g((long *)&table[i], pe) == 0, "the table does not start clear");
}

static void run(size_t size, long count) {
    uint64_t random = state;
    for (long i = 0; i < count; i++) {
        random = next_random(random);
        shmem_ulong_atomic_xor(&table[index_of(random, size)], random, owner_of(random));
    }
    shmem_quiet();
    state = random;
}

// Replays every PE's updates on this PE's part, without the library, which must clear it.
static bool check(size_t size, long total) {
    for (int pe = 0; pe < pes; pe++) {
        uint64_t random = seed_of(pe);
        for (long i = 0; i < total; i++) {
            random = next_random(random);
            if (owner_of(random) == me) table[index_of(random, size)] ^= random;
        }
    }
    for (size_t i = 0; i < size / sizeof *table; i++)
        if (table[i] != 0) return false;
    return true;
}

static const bench_row rows[] = {{"gups", prepare, run, check, .fixed_size = 0}};

int main(int argc, char **argv) {
    bench_start(argc, argv, rows, COUNT_OF(rows), "16m");
    table = symmetric(bench.largest_size);
    return bench_run();
}
