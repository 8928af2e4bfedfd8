/* oshrun --calibrate: measures the figures that --predict needs, between two PEs on two hosts, and
 * prints them as a file for it. PE 0 measures. docs/prediction.md explains each figure. */
#include "base/hash.h"
#include "runtime/companions.h"
#include "runtime/version.h"

#include <shmem.h>
#include <shmemx.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    SAMPLES = 15,
    TABLE_WORDS = 1 << 20,
    LARGE_BYTES = 4 << 20,
    RECORD_BYTES = 16,
    SHORT_STREAM = 4096,
    LONG_STREAM = 1 << 17,
    ROUND_TRIPS = 10,
    REQUESTS = 40,
};

static const double microsecond = 1e-6, nanosecond = 1e-9;

static unsigned long *table;
static char *source;
static int me, other;

static void compute_for(double seconds) {
    for (double end = shmemx_wtime() + seconds; shmemx_wtime() < end;) continue;
}

static void update_randomly(long count, int pe) {
    static uint64_t state = 1;
    for (long i = 0; i < count; i++) {
        uint64_t random = oriel_random(&state);
        shmem_ulong_atomic_xor(&table[random % TABLE_WORDS], random, pe);
    }
}

static void round_trips(void) {
    for (int i = 0; i < ROUND_TRIPS; i++) shmem_ulong_g(table, other);
}

static void large_put(void) {
    shmem_putmem_nbi(table, source, LARGE_BYTES, other);
    shmem_quiet();
}

static void small_put(void) { shmem_ulong_p(table, 0, other); }

static void short_stream(void) { update_randomly(SHORT_STREAM, other); }

static void long_stream(void) {
    update_randomly(LONG_STREAM, other);
    shmem_quiet();
}

static void local_put(void) { shmem_putmem(table, source, LARGE_BYTES, me); }

static void local_stream(void) { update_randomly(LONG_STREAM, me); }

static int compare(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

/* The median. The pause keeps Oriel from holding an operation back for the barrier. */
static double seconds_of(void (*step)(void), bool on_both) {
    double samples[SAMPLES];
    for (int i = 0; i < SAMPLES; i++) {
        shmem_barrier_all();
        double start = shmemx_wtime();
        if (me == 0 || on_both) step();
        samples[i] = shmemx_wtime() - start;
        compute_for(20 * microsecond);
    }
    qsort(samples, SAMPLES, sizeof *samples, compare);
    return samples[SAMPLES / 2];
}

/* The time for which this thread did not run, until the other PE has set `*stop`. */
static double seconds_lost_until(const volatile long *stop) {
    double lost = 0;
    for (double last = shmemx_wtime(), now; !*stop; last = now)
        if ((now = shmemx_wtime()) - last > 2 * microsecond) lost += now - last;
    return lost;
}

/* What PE 1 loses while PE 0 pauses that many times, with or without a request after each. */
static double seconds_lost(bool with_requests) {
    static long stop;
    static double lost;
    stop = 0;
    shmem_barrier_all();
    if (me == 1) lost = seconds_lost_until(&stop);
    for (int i = 0; me == 0 && i < REQUESTS; i++) {
        compute_for(1000 * microsecond);
        if (with_requests) shmem_ulong_g(table, other);
    }
    if (me == 0) shmem_long_atomic_set(&stop, 1, other);
    shmem_barrier_all();
    return shmem_double_g(&lost, 1);
}

static double at_least(double least, double value) { return value > least ? value : least; }

static void measure_and_print(bool rdma) {
    double latency = seconds_of(round_trips, false) / ROUND_TRIPS / 2;
    double large = seconds_of(large_put, false), overhead = seconds_of(small_put, false);
    double bandwidth = LARGE_BYTES / at_least(large / 10, large - 2 * latency);
    double memory = LARGE_BYTES / seconds_of(local_put, false);
    double atomic = seconds_of(local_stream, false) / LONG_STREAM;
    /* A link carries both directions at once. If an exchange is slower, the CPUs limit it. */
    double exchange = seconds_of(large_put, true) - 2 * latency;
    bool cpu_limits = !rdma && exchange > 1.25 * LARGE_BYTES / bandwidth;
    double copy = cpu_limits ? 2 * LARGE_BYTES / exchange : at_least(2 * bandwidth, memory / 2);
    double issue = at_least(0, (seconds_of(short_stream, false) - overhead) / SHORT_STREAM);
    /* With streams both ways, each PE issues and applies. If the link limits them, that tells
     * nothing of the target. */
    double both = (seconds_of(long_stream, true) - 2 * latency) / LONG_STREAM;
    bool link_limits = !cpu_limits && both < 2 * RECORD_BYTES / bandwidth;
    double apply = link_limits ? atomic : at_least(0, both - issue - 2 * RECORD_BYTES / copy);
    double undisturbed = seconds_lost(false);
    double interruption = at_least(0, seconds_lost(true) - undisturbed) / REQUESTS;
    if (me != 0) return;
    printf("# Figures for oshrun --predict, measured by oshrun --calibrate.\n"
           "latency = %.3fus\nbandwidth = %.3fM\noverhead = %.3fus\ncopy = %.3fM\n"
           "issue = %.1fns\napply = %.1fns\ninterruption = %.1fus\n"
           "memory = %.3fM\natomic = %.1fns\nrdma = %s\n",
           latency / microsecond, bandwidth / 1e6, overhead / microsecond, copy / 1e6,
           issue / nanosecond, apply / nanosecond, interruption / microsecond, memory / 1e6,
           atomic / nanosecond, rdma ? "on" : "off");
}

int main(void) {
    shmem_init();
    me = shmem_my_pe();
    other = 1 - me;
    table = shmem_calloc(TABLE_WORDS, sizeof *table);
    source = shmem_calloc(LARGE_BYTES, 1);
    const char *problem = NULL;
    if (!table || !source) problem = "a heap of 16 MiB; raise SHMEM_SYMMETRIC_SIZE";
    if (shmem_n_pes() != 2 || shmem_team_n_pes(SHMEM_TEAM_SHARED) != 1)
        problem = "one PE on each of two hosts, as in oshrun --calibrate --host node1,node2";
    if (!problem)
        measure_and_print(shmemx_oriel_services(ORIEL_INTERFACE_VERSION)->job->aggregates_streams);
    if (problem && me == 0) fprintf(stderr, "oshrun: --calibrate needs %s\n", problem);
    shmem_finalize();
    return problem ? 2 : 0;
}
