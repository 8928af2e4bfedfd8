// Ping-pong round trips between PE 0 and the last PE, and a lock that all PEs want at once.
#include "harness.h"

static long *source, *payload, *flag, *lock, *counter;
static long round_trips;
static int partner;

static bool plays(void) { return me == 0 || me == pes - 1; }

static void prepare_pingpong(size_t size) {
    fill(source, size / sizeof(long), me);
    memset(payload, 0, size);
    *flag = round_trips = 0;
}

// Eight bytes are their own flag.
static void serve(size_t size, long round) {
    if (size > sizeof(long)) {
        shmem_putmem(payload, source, size, partner);
        shmem_fence();
    }
    shmem_long_p(flag, round, partner);
}

static void run_pingpong(size_t size, long count) {
    if (!plays()) return;
    for (long round = round_trips + 1; round <= round_trips + count; round++) {
        if (me == 0) serve(size, round);
        shmem_long_wait_until(flag, SHMEM_CMP_EQ, round);
        if (me != 0) serve(size, round);
    }
    round_trips += count;
}

static bool check_pingpong(size_t size, long total) {
    if (!plays()) return true;
    if (*flag != total) return false;
    return size == sizeof(long) || holds_pattern(payload, size / sizeof(long), partner, 0);
}

static void run_lock(size_t size, long count) {
    (void)size;
    for (long i = 0; i < count; i++) {
        shmem_set_lock(lock);
        shmem_clear_lock(lock);
    }
}

// The timed loop does nothing under the lock, so exclusion is tried afterwards.
static bool check_lock(size_t size, long total) {
    (void)size;
    long turns = total < 1000 ? total : 1000;
    *counter = 0;
    shmem_barrier_all();
    for (long i = 0; i < turns; i++) {
        shmem_set_lock(lock);
        shmem_long_p(counter, shmem_long_g(counter, 0) + 1, 0);
        shmem_clear_lock(lock);
    }
    shmem_barrier_all();
    return me != 0 || *counter == turns * pes;
}

static const bench_row rows[] = {
    {"pingpong", prepare_pingpong, run_pingpong, check_pingpong, .fixed_size = 0},
    {"lock", NULL, run_lock, check_lock, .fixed_size = 8},
};

int main(int argc, char **argv) {
    bench_start(argc, argv, rows, COUNT_OF(rows), DEFAULT_SIZES);
    require_two_pes();
    partner = pes - 1 - me;
    source = symmetric(bench.largest_size);
    payload = symmetric(bench.largest_size);
    flag = symmetric(sizeof *flag);
    counter = symmetric(sizeof *counter);
    lock = symmetric(sizeof *lock);
    *lock = 0;
    return bench_run();
}
