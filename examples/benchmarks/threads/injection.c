/* The injection rate of active messages, and the spread of their handlers over the target's
 * threads, after Bouteiller, Herault and Bosilca, "A Multithreaded Communication Substrate for
 * OpenSHMEM". One thread of PE 0 sends to the last PE, whose threads poll. */
#include "../../apps/program.h"

#include <omp.h>
#include <shmemx.h>
#include <stdatomic.h>

static long most_threads = 2, messages = 100000, bytes = 4, work_ns = 0, rounds = 5;

/* Row 0 is for the library's own thread. */
static struct { _Alignas(128) long count; } handled[1 + MAX_THREADS];
static _Thread_local int my_row;
static atomic_bool finished;
static int count_id, finish_id;

static void count(const void *payload, size_t size, int pe, void *state) {
    (void)state;
    require(pe == 0 && size == (size_t)bytes && ((const char *)payload)[size - 1] == 'm',
            "a message is wrong");
    if (work_ns)
        for (double end = seconds_now() + (double)work_ns / 1e9; seconds_now() < end;) continue;
    handled[my_row].count++;
}

static void finish(const void *payload, size_t size, int pe, void *state) {
    (void)payload, (void)size, (void)pe, (void)state;
    finished = true;
}

static double send_all(void) {
    static char payload[SHMEMX_AM_MAX_PAYLOAD];
    memset(payload, 'm', bytes);
    double start = seconds_now();
    for (long i = 0; i < messages; i++) shmemx_am_send(count_id, payload, bytes, pes - 1);
    shmemx_am_quiet();
    double seconds = seconds_now() - start;
    shmemx_am_send(finish_id, NULL, 0, pes - 1);
    return seconds;
}

static void poll_until_finished(int threads) {
#pragma omp parallel num_threads(threads)
    {
        my_row = 1 + omp_get_thread_num();
        while (!finished) shmemx_am_poll();
    }
    finished = false;
}

static void measure(int threads) {
    memset(handled, 0, sizeof handled);
    double rates[MAX_ROUNDS];
    for (long round = 0; round < rounds; round++) {
        shmem_barrier_all();
        if (me == pes - 1) poll_until_finished(threads);
        rates[round] = (double)messages / max_over_pes(me == 0 ? send_all() : 0) / 1e6;
    }
    if (me != pes - 1) return;
    long total = 0;
    for (int row = 0; row <= threads; row++) total += handled[row].count;
    require(total == messages * rounds, "a message was lost, or ran twice");
    double middle = median(rates, rounds);
    printf("%7d %10.3f %10.3f  ", threads, middle, rates[rounds - 1]);
    for (int row = 0; row <= threads; row++)
        printf(" %5.1f", 100.0 * (double)handled[row].count / (double)total);
    printf("\n");
}

int main(int argc, char **argv) {
    const program_option options[] = {
        {"threads", "the most polling threads", &most_threads, 1, MAX_THREADS, NULL, NULL},
        {"messages", "messages in a round", &messages, 1, 1L << 30, NULL, NULL},
        {"bytes", "the payload", &bytes, 1, SHMEMX_AM_MAX_PAYLOAD, NULL, NULL},
        {"work", "nanoseconds in each handler", &work_ns, 0, 1000000000, NULL, NULL},
        {"rounds", "samples of each row", &rounds, 1, MAX_ROUNDS, NULL, NULL},
        {0},
    };
    program_start(argc, argv, SHMEM_THREAD_MULTIPLE, options);
    require(pes > 1, "this program needs 2 PEs");
    my_row = 1;
    count_id = shmemx_am_register(count, NULL);
    finish_id = shmemx_am_register(finish, NULL);
    if (me == pes - 1)
        printf("%7s %10s %10s   %% of handlers on the progress thread, then on each other\n",
               "threads", "million/s", "best");
    for (int threads = 1; threads < most_threads; threads *= 2) measure(threads);
    measure((int)most_threads);
    if (me == pes - 1) printf("verified\n");
    shmem_finalize();
    return 0;
}
