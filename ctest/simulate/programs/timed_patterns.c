/* Runs the patterns of communication that the arguments name. For each, PE 0 prints the seconds
 * from their common start until the last PE is done. */
#include <shmem.h>
#include <shmemx.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

enum { BYTES = 100000, LAPS = 3, WORDS = 1000 };

static char *data, *source;
static uint64_t flag;
static long word, lock, words[WORDS];
static int me, pes;

static void ring(void) {
    for (uint64_t lap = 1; lap <= LAPS; lap++) {
        if (me > 0) shmem_signal_wait_until(&flag, SHMEM_CMP_EQ, lap);
        shmem_uint64_p(&flag, lap, (me + 1) % pes);
        if (me == 0) shmem_signal_wait_until(&flag, SHMEM_CMP_EQ, lap);
    }
}

static void fetching_ring(void) {
    if (me > 0) shmem_uint64_wait_until(&flag, SHMEM_CMP_EQ, 1);
    shmem_uint64_atomic_fetch_inc(&flag, (me + 1) % pes);
    if (me == 0) shmem_uint64_wait_until(&flag, SHMEM_CMP_EQ, 1);
}

static void polled_ring(void) {
    while (me > 0 && !shmem_uint64_test(&flag, SHMEM_CMP_EQ, 1)) continue;
    shmem_uint64_p(&flag, 1, (me + 1) % pes);
    while (me == 0 && !shmem_uint64_test(&flag, SHMEM_CMP_EQ, 1)) continue;
}

static void tree(void) {
    if (me > 0) shmem_signal_wait_until(&flag, SHMEM_CMP_EQ, 1);
    for (int child = 2 * me + 1; child <= 2 * me + 2 && child < pes; child++)
        shmem_putmem_signal(data, source, BYTES, &flag, 1, SHMEM_SIGNAL_SET, child);
}

static void incast(void) {
    if (me > 0) shmem_putmem(data + (size_t)me * BYTES, source, BYTES, 0);
    shmem_quiet();
}

static void pairs(void) {
    shmem_putmem_nbi(data, source, BYTES, (me + pes / 2) % pes);
    shmem_quiet();
}

static void gets_in_turn(void) {
    for (int i = 0; me == 0 && i < LAPS; i++) shmem_long_g(&word, pes - 1);
}

static void gets_at_once(void) {
    for (int i = 0; me == 0 && i < LAPS; i++) shmem_long_get_nbi(&words[i], &word, 1, pes - 1);
    shmem_quiet();
}

static void stream(void) {
    for (int i = 0; me == 0 && i < WORDS; i++) shmem_long_p(&words[i], i, pes - 1);
    shmem_quiet();
}

static void large_signal(void) {
    size_t bytes = (size_t)2 * BYTES;
    if (me == 0) shmem_putmem_signal(data, source, bytes, &flag, 1, SHMEM_SIGNAL_SET, pes - 1);
    if (me == pes - 1) shmem_signal_wait_until(&flag, SHMEM_CMP_EQ, 1);
}

static void locks(void) {
    shmem_set_lock(&lock);
    shmem_clear_lock(&lock);
}

static void broadcast(void) { shmem_broadcastmem(SHMEM_TEAM_WORLD, data, source, BYTES, 0); }

static void alltoall(void) { shmem_alltoallmem(SHMEM_TEAM_WORLD, data, source, BYTES); }

static void reduce(void) { shmem_long_sum_reduce(SHMEM_TEAM_WORLD, words, words, 1); }

static const struct {
    const char *name;
    void (*run)(void);
} patterns[] = {{"ring", ring},
                {"fetching_ring", fetching_ring},
                {"polled_ring", polled_ring},
                {"tree", tree},
                {"incast", incast},
                {"pairs", pairs},
                {"gets_in_turn", gets_in_turn},
                {"gets_at_once", gets_at_once},
                {"stream", stream},
                {"large_signal", large_signal},
                {"locks", locks},
                {"barrier", shmem_barrier_all},
                {"broadcast", broadcast},
                {"alltoall", alltoall},
                {"reduce", reduce}};

static double latest(double time) {
    static double times[2];
    times[0] = time;
    shmem_double_max_reduce(SHMEM_TEAM_WORLD, &times[1], &times[0], 1);
    return times[1];
}

static void time_pattern(const char *name, void (*run)(void)) {
    flag = 0;
    shmem_barrier_all();
    /* PEs leave a collective at different times, so all sleep until a later one. */
    double start = latest(shmemx_wtime()) + 10000, left = start - shmemx_wtime();
    nanosleep(&(struct timespec){(time_t)left, (long)((left - (double)(time_t)left) * 1e9)}, NULL);
    run();
    double end = latest(shmemx_wtime());
    if (me == 0) printf("%s %.3f\n", name, end - start);
}

int main(int argc, char **argv) {
    shmem_init();
    me = shmem_my_pe();
    pes = shmem_n_pes();
    data = shmem_calloc((size_t)pes, BYTES);
    source = shmem_calloc((size_t)pes, BYTES);
    for (int i = 1; i < argc; i++)
        for (size_t p = 0; p < sizeof patterns / sizeof *patterns; p++)
            if (!strcmp(argv[i], patterns[p].name)) time_pattern(argv[i], patterns[p].run);
    shmem_finalize();
    return 0;
}
