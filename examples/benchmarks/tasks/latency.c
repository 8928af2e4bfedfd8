/* How long after another PE's store a shmem_task_nbi_when task starts on an idle worker. PE 0 reads
 * the clock and stores, and the last PE's task reads the same clock, so they must share a host. */
#include "../../apps/program.h"

#include <shmem_async.h>

static long samples = 2000, pause_us = 200, conditions = 1000;
static long trigger, armed;
static double *started;

static void note_start(void *when) { *(double *)when = seconds_now(); }
static void do_nothing(void *unused) { (void)unused; }

static void receive(long first, long *flags, long pending) {
    for (long i = 0; i < pending; i++)
        shmem_task_nbi_when(do_nothing, NULL, &flags[i], SHMEM_CMP_NE, flags[i]);
    for (long i = 0; i < samples; i++) {
        shmem_task_scope_begin();
        shmem_task_nbi_when(note_start, &started[i], &trigger, SHMEM_CMP_EQ, first + i);
        shmem_atomic_set(&armed, first + i, 0);
        shmem_task_scope_end();
    }
    for (long i = 0; i < pending; i++) shmem_atomic_inc(&flags[i], me);
}

static void send(long first, double *stored) {
    for (long i = 0; i < samples; i++) {
        shmem_wait_until(&armed, SHMEM_CMP_EQ, first + i);
        double due = seconds_now() + 1e-6 * pause_us;
        do stored[i] = seconds_now();
        while (stored[i] < due);
        shmem_atomic_set(&trigger, first + i, pes - 1);
    }
}

static void measure(long first, long *flags, long pending) {
    double *stored = private_zeros(samples, sizeof *stored);
    if (me == 0) send(first, stored);
    if (me == pes - 1) receive(first, flags, pending);
    shmem_barrier_all();
    if (me == 0) {
        double *delays = started;
        shmem_get(delays, started, samples, pes - 1);
        for (long i = 0; i < samples; i++) delays[i] = 1e6 * (delays[i] - stored[i]);
        double middle = median(delays, samples);
        require(delays[0] >= 0, "a task started before its store");
        printf("%7ld other conditions: median %.2f us, 99th percentile %.2f us\n", pending, middle,
               delays[samples * 99 / 100]);
    }
    shmem_barrier_all();
    free(stored);
}

int main(int argc, char **argv) {
    const program_option options[] = {
        {"samples", "stores to time", .number = &samples, .least = 1, .most = 1000000},
        {"pause", "microseconds of idleness before each", .number = &pause_us, .least = 0,
         .most = 10000000},
        {"conditions", "others that are pending", .number = &conditions, .least = 1,
         .most = 1000000},
        {0},
    };
    program_start(argc, argv, SHMEM_THREAD_SINGLE, options);
    require(pes > 1 && shmem_team_n_pes(SHMEM_TEAM_SHARED) == pes,
            "this needs 2 PEs or more that share memory");
    started = symmetric_zeros(samples, sizeof *started);
    long *flags = symmetric_zeros(conditions, sizeof *flags);
    measure(1, flags, 0);
    measure(1 + samples, flags, conditions);
    shmem_finalize();
    return 0;
}
