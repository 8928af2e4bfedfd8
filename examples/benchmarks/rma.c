// Latency and bandwidth of puts, gets and atomics from PE 0 to the last PE. Sizes are in bytes.
#include "harness.h"

enum { STRIDE = 2, STREAM_SLOTS = 64, BURST = 64, GLOBAL_BYTES = 16 << 20 };

static long *local, *remote;
static long global[GLOBAL_BYTES / sizeof(long)];
static long fetched_sum;
static int target;

static size_t words_of(size_t size) { return size / sizeof(long); }

static void prepare_put(size_t size) {
    fill(local, words_of(size), me);
    memset(remote, 0, size * STRIDE + STREAM_SLOTS * sizeof(long));
    fetched_sum = 0;
}

static void prepare_get(size_t size) {
    fill(remote, words_of(size) * STRIDE, me);
    memset(local, 0, size);
    fetched_sum = 0;
}

static void prepare_global(size_t size) {
    require(size <= sizeof global, "put_global takes sizes up to 16m");
    require(shmem_addr_accessible(global, target), "put_global needs symmetric globals");
    fill(local, words_of(size), me);
    memset(global, 0, size);
}

static void put_and_quiet(long *dest, size_t size, long count) {
    if (me != 0) return;
    for (long i = 0; i < count; i++) {
        shmem_putmem(dest, local, size, target);
        shmem_quiet();
    }
}

static void run_put(size_t size, long count) { put_and_quiet(remote, size, count); }

static void run_put_global(size_t size, long count) { put_and_quiet(global, size, count); }

static void run_put_stream(size_t size, long count) {
    if (me != 0) return;
    for (long i = 0; i < count; i++) shmem_putmem(remote, local, size, target);
    shmem_quiet();
}

// The puts of a burst go to different places, as far as 16 MiB allows.
static size_t burst_places(size_t size) {
    size_t places = GLOBAL_BYTES / size;
    return places > BURST ? BURST : places > 0 ? places : 1;
}

static void prepare_burst(size_t size) {
    fill(local, words_of(size), me);
    memset(remote, 0, burst_places(size) * size);
}

static void run_put_burst(size_t size, long count) {
    size_t places = burst_places(size);
    for (; me == 0 && count > 0; count--) {
        for (size_t i = 0; i < BURST; i++)
            shmem_putmem_nbi(remote + i % places * words_of(size), local, size, target);
        shmem_quiet();
    }
}

static bool check_burst(size_t size, long total) {
    (void)total;
    for (size_t i = 0; me == target && i < burst_places(size); i++)
        if (!holds_pattern(remote + i * words_of(size), words_of(size), 0, 0)) return false;
    return true;
}

static void run_p(size_t size, long count) {
    (void)size;
    if (me != 0) return;
    for (long i = 0; i < count; i++) {
        shmem_long_p(remote, pattern(0, 0), target);
        shmem_quiet();
    }
}

static void run_p_stream(size_t size, long count) {
    (void)size;
    if (me != 0) return;
    for (size_t i = 0; i < (size_t)count; i++)
        shmem_long_p(&remote[i % STREAM_SLOTS], pattern(0, i % STREAM_SLOTS), target);
    shmem_quiet();
}

static void run_iput(size_t size, long count) {
    if (me != 0) return;
    for (long i = 0; i < count; i++) {
        shmem_long_iput(remote, local, STRIDE, 1, words_of(size), target);
        shmem_quiet();
    }
}

static void run_get(size_t size, long count) {
    if (me != 0) return;
    for (long i = 0; i < count; i++) shmem_getmem(local, remote, size, target);
}

static void run_g(size_t size, long count) {
    (void)size;
    if (me != 0) return;
    long sum = 0;
    for (long i = 0; i < count; i++) sum += shmem_long_g(remote, target);
    fetched_sum += sum;
}

static void run_iget(size_t size, long count) {
    if (me != 0) return;
    for (long i = 0; i < count; i++)
        shmem_long_iget(local, remote, 1, STRIDE, words_of(size), target);
}

static void run_fetch_add(size_t size, long count) {
    (void)size;
    if (me != 0) return;
    long last = 0;
    for (long i = 0; i < count; i++) last = shmem_long_atomic_fetch_add(remote, 1, target);
    fetched_sum = last + 1;
}

// A call that has next to nothing to do, to compare the others with.
static void run_call(size_t size, long count) {
    (void)size;
    long sum = 0;
    for (long i = 0; me == 0 && i < count; i++) sum += shmem_n_pes();
    fetched_sum += sum;
}

static bool check_call(size_t size, long total) {
    (void)size;
    return me != 0 || fetched_sum == total * pes;
}

static bool check_put(size_t size, long total) {
    (void)total;
    return me != target || holds_pattern(remote, words_of(size), 0, 0);
}

static bool check_global(size_t size, long total) {
    (void)total;
    return me != target || holds_pattern(global, words_of(size), 0, 0);
}

static bool check_iput(size_t size, long total) {
    (void)total;
    for (size_t i = 0; me == target && i < words_of(size); i++)
        if (remote[i * STRIDE] != pattern(0, i) || remote[i * STRIDE + 1] != 0) return false;
    return true;
}

static bool check_get(size_t size, long total) {
    (void)total;
    return me != 0 || holds_pattern(local, words_of(size), target, 0);
}

static bool check_g(size_t size, long total) {
    (void)size;
    return me != 0 || fetched_sum == total * pattern(target, 0);
}

static bool check_iget(size_t size, long total) {
    (void)total;
    for (size_t i = 0; me == 0 && i < words_of(size); i++)
        if (local[i] != pattern(target, i * STRIDE)) return false;
    return true;
}

static bool check_fetch_add(size_t size, long total) {
    (void)size;
    return (me != 0 || fetched_sum == total) && (me != target || *remote == total);
}

static const bench_row rows[] = {
    {"put", prepare_put, run_put, check_put, .fixed_size = 0},
    {"p", prepare_put, run_p, check_put, .fixed_size = 8},
    {"put_stream", prepare_put, run_put_stream, check_put, .fixed_size = 0},
    {"p_stream", prepare_put, run_p_stream, check_put, .fixed_size = 8},
    {"put_burst", prepare_burst, run_put_burst, check_burst, .fixed_size = 0},
    {"get", prepare_get, run_get, check_get, .fixed_size = 0},
    {"g", prepare_get, run_g, check_g, .fixed_size = 8},
    {"fetch_add", prepare_put, run_fetch_add, check_fetch_add, .fixed_size = 8},
    {"iput", prepare_put, run_iput, check_iput, .fixed_size = 0},
    {"iget", prepare_get, run_iget, check_iget, .fixed_size = 0},
    {"n_pes", prepare_put, run_call, check_call, .fixed_size = 8},
    {"put_global", prepare_global, run_put_global, check_global, .fixed_size = 0},
};

int main(int argc, char **argv) {
    bench_start(argc, argv, rows, COUNT_OF(rows), DEFAULT_SIZES);
    require_two_pes();
    target = pes - 1;
    local = symmetric(bench.largest_size);
    size_t strided = bench.largest_size * STRIDE + STREAM_SLOTS * sizeof(long);
    size_t burst =
        bench.largest_size * BURST < GLOBAL_BYTES ? bench.largest_size * BURST : GLOBAL_BYTES;
    remote = symmetric(strided > burst ? strided : burst);
    return bench_run();
}
