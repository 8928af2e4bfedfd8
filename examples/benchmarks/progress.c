// What progress gives and costs: the median time of an atomic whose target is computing and makes
// no library call, and the speed of pure computation on all PEs, to be compared between runs with
// and without a progress thread.
#include "harness.h"

enum { ATOMICS = 32, STEPS = 1000, MULTIPLIER = 1664525 };

static long *counter;
static uint64_t state;

// A chain of dependent multiplications, which the compiler can neither shorten nor vectorize.
static void run_compute(size_t size, long count) {
    (void)size;
    uint64_t x = state;
    for (long i = 0; i < count * STEPS; i++) {
        x *= MULTIPLIER;
        __asm__ volatile("" : "+r"(x));
    }
    state = x;
}

static void prepare(size_t size) {
    (void)size;
    state = 1;
    *counter = 0;
}

static bool check_compute(size_t size, long total) {
    (void)size;
    uint64_t power = 1, base = MULTIPLIER;
    for (long exponent = total * STEPS; exponent > 0; exponent /= 2, base *= base)
        if (exponent % 2) power *= base;
    return state == power;
}

static void compute_until(long deadline) {
    while (now_ns() < deadline) run_compute(0, 1);
}

// The atomics are spread unevenly over the target's busy time, so that each finds a progress
// thread at rest. With no progress the first one lasts to the end, and is the only one counted.
static double measure_busy_atomic(size_t size) {
    (void)size;
    long gap = bench.sample_ns / 4, end = now_ns() + gap * ATOMICS * 2;
    double latencies[ATOMICS] = {0};
    long done = 0;
    while (me == 0 && done < ATOMICS && (done == 0 || now_ns() < end)) {
        compute_until(now_ns() + gap + gap * (done * 7 % 16) / 32);
        long start = now_ns();
        long before = shmem_long_atomic_fetch_add(counter, 1, pes - 1);
        latencies[done] = (double)(now_ns() - start);
        require(before == done++, "busy_atomic fetched a wrong value");
    }
    compute_until(end);
    return median(latencies, (size_t)done);
}

static const bench_row rows[] = {
    {"busy_atomic", prepare, .fixed_size = 8, .measure = measure_busy_atomic},
    {"compute", prepare, run_compute, check_compute, .fixed_size = 8},
};

int main(int argc, char **argv) {
    bench_start(argc, argv, rows, COUNT_OF(rows), "8");
    require_two_pes();
    counter = symmetric(sizeof *counter);
    return bench_run();
}
