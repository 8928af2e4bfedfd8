// The symmetric heap: how much of a large block is in memory before it is touched, and the time
// of a shmem_free and a shmem_malloc, where the size is the number of live blocks. Replacing the
// same few shows the allocator's own steps; replacing any adds the cache misses of its records.
#include "harness.h"
#include <sys/mman.h>

enum { UNTOUCHED_BYTES = 16 << 20, SMALLEST_PAGE = 4096, FEW = 256 };

static long **blocks;
static size_t live, cursor;

static double measure_untouched(size_t size) {
    static unsigned char in_memory[UNTOUCHED_BYTES / SMALLEST_PAGE];
    size_t page = (size_t)sysconf(_SC_PAGESIZE), resident = 0;
    void *block = shmem_align(page, size);
    require(block && mincore(block, size, (void *)in_memory) == 0, "can't inspect a 16 MiB block");
    for (size_t i = 0; i < size / page; i++) resident += (in_memory[i] & 1) * page;
    shmem_free(block);
    return (double)resident;
}

static long *allocate(size_t variety) {
    long *block = shmem_malloc(16 + variety * 7 % 16 * 16);
    require(block != NULL, "the heap is too small: raise SHMEM_SYMMETRIC_SIZE or lower --sizes");
    return block;
}

// Leaves a hole after every fourth block, so that the free list is long too.
static void prepare(size_t size) {
    if (live == size) return;
    while (live > 0) shmem_free(blocks[--live]);
    long **spacers = &blocks[size];
    for (; live < size; live++) {
        blocks[live] = allocate(live);
        if (live % 4 == 0) spacers[live / 4] = allocate(live / 4);
    }
    for (size_t i = 0; i < size / 4; i++) shmem_free(spacers[i]);
}

// Replaces blocks among the first `range` with ones of other sizes.
static void replace(size_t range, long count) {
    for (long i = 0; i < count; i++) {
        cursor = (cursor + 7919) % range;
        shmem_free(blocks[cursor]);
        blocks[cursor] = allocate((size_t)i);
    }
}

static void replace_few(size_t size, long count) { replace(size < FEW ? size : FEW, count); }

// No two blocks may be the same.
static bool check(size_t size, long total) {
    (void)total;
    for (size_t i = 0; i < size; i++) *blocks[i] = pattern(me, i);
    for (size_t i = 0; i < size; i++)
        if (*blocks[i] != pattern(me, i)) return false;
    return true;
}

static const bench_row rows[] = {
    {"untouched", .fixed_size = UNTOUCHED_BYTES, .measure = measure_untouched, .unit = "bytes"},
    {"replace_few", prepare, replace_few, check, .fixed_size = 0},
    {"replace_any", prepare, replace, check, .fixed_size = 0},
};

int main(int argc, char **argv) {
    bench_start(argc, argv, rows, COUNT_OF(rows), "1000,100000");
    blocks = (long **)calloc(bench.largest_size + bench.largest_size / 4, sizeof *blocks);
    require(blocks != NULL, "out of memory: lower --sizes");
    return bench_run();
}
