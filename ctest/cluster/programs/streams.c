/* Usage: streams aggregated|stopped|windows. What PE 0 asks of MPI for streams of small operations
 * to the last PE, counted through PMPI. */
#define _GNU_SOURCE
#include "expect.h"
#include "processes.h"

#include <mpi.h>
#include <pthread.h>
#include <sched.h>
#include <shmem.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { WORDS = 20000, SIGNALS = 20, FLOOD = 2000000, MOST_BYTES = 16 << 20, MOST_UNFLUSHED = 4096 };

static _Thread_local long one_sided, messages, unflushed, most_unflushed;
static _Thread_local bool is_flooder;
static atomic_long bytes_sent, flooded, tests_in_this_call;
static long *words, local[WORDS];
static uint64_t signal_word;
static int last;

/* When records leave depends on the time between them. So the main thread can be given a clock on
 * which only these three things take time, while the progress thread is held in its sleep. */
enum { READING_NS = 10, SEND_NS = 10000, PAUSE_NS = 10000000, SECOND_NS = 1000000000 };
static _Thread_local long long scripted_ns; /* 0 while the real clock is in use */
static atomic_bool holding_sleepers, holds_one;

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's are reserved

int clock_gettime(clockid_t clock, struct timespec *time) {
    if (!scripted_ns || clock != CLOCK_MONOTONIC)
        return (int)syscall(SYS_clock_gettime, clock, time);
    scripted_ns += READING_NS;
    *time = (struct timespec){scripted_ns / SECOND_NS, scripted_ns % SECOND_NS};
    return 0;
}

int nanosleep(const struct timespec *duration, struct timespec *left) {
    for (; holding_sleepers && !scripted_ns; usleep(1000)) holds_one = true;
    return (int)syscall(SYS_nanosleep, duration, left);
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)

static long long real_ns(void) {
    struct timespec time;
    syscall(SYS_clock_gettime, CLOCK_MONOTONIC, &time);
    return (long long)time.tv_sec * SECOND_NS + time.tv_nsec;
}

static void with_scripted_clock(void (*work)(void)) {
    for (holding_sleepers = true; !holds_one;) sched_yield();
    scripted_ns = real_ns();
    work();
    while (real_ns() < scripted_ns) usleep(1000); /* the clock must not go back */
    holding_sleepers = false;
    scripted_ns = 0;
}

static void count_one_sided(void) {
    one_sided++;
    if (++unflushed > most_unflushed) most_unflushed = unflushed;
}

int MPI_Put(const void *source, int count, MPI_Datatype type, int rank, MPI_Aint at,
            int their_count, MPI_Datatype their_type, MPI_Win window) {
    count_one_sided();
    return PMPI_Put(source, count, type, rank, at, their_count, their_type, window);
}

int MPI_Get(void *dest, int count, MPI_Datatype type, int rank, MPI_Aint at, int their_count,
            MPI_Datatype their_type, MPI_Win window) {
    count_one_sided();
    return PMPI_Get(dest, count, type, rank, at, their_count, their_type, window);
}

int MPI_Win_flush_all(MPI_Win window) {
    unflushed = 0;
    return PMPI_Win_flush_all(window);
}

int MPI_Win_flush_local_all(MPI_Win window) {
    unflushed = 0;
    return PMPI_Win_flush_local_all(window);
}

int MPI_Isend(const void *data, int count, MPI_Datatype type, int rank, int tag, MPI_Comm comm,
              MPI_Request *request) {
    if (count > 0) messages++; /* an empty one only acknowledges the other PE's heartbeat */
    if (scripted_ns) scripted_ns += SEND_NS;
    bytes_sent += count;
    return PMPI_Isend(data, count, type, rank, tag, comm, request);
}

int MPI_Test(MPI_Request *request, int *done, MPI_Status *status) {
    if (is_flooder) tests_in_this_call++;
    return PMPI_Test(request, done, status);
}

static void aggregated(void) {
    scripted_ns += PAUSE_NS;
    one_sided = messages = 0;
    shmem_long_p(words, 1, last);
    EXPECT_EQ(messages, 1);
    for (long i = 0; i < WORDS; i++) shmem_long_p(&words[i], i, last);
    shmem_fence();
    for (long i = 0; i < WORDS; i++) shmem_long_atomic_add(&words[i], 5, last);
    shmem_quiet();
    for (long i = 0; i < WORDS; i++) shmem_long_get_nbi(&local[i], &words[i], 1, last);
    shmem_quiet();
    for (long i = 0; i < WORDS; i++) EXPECT_EQ(local[i], i + 5);
    EXPECT(messages < 3 * WORDS / 10);

    /* A caller that asks for its next piece of work may now compute for long. */
    for (int round = 0; round < 10; round++) {
        scripted_ns += PAUSE_NS;
        messages = 0;
        shmem_long_p(words, 1, last);
        shmem_long_atomic_fetch_inc_nbi(local, &words[1], last);
        EXPECT_EQ(messages, 2);
        shmem_quiet();
    }

    messages = 0;
    EXPECT_EQ(shmem_long_g(&words[7], last), 12);
    EXPECT_EQ(messages, 1);
    EXPECT_EQ(one_sided, 0);
}

static void windows(void) {
    for (long i = 0; i < WORDS; i += 2) shmem_long_put_nbi(&words[i], &local[i], 2, last);
    for (long i = 0; i < WORDS; i += 2) shmem_long_get_nbi(&local[i], &words[i], 2, last);
    EXPECT_EQ(one_sided, WORDS);
    EXPECT(most_unflushed <= MOST_UNFLUSHED);
}

static void *flood(void *unused) {
    is_flooder = true;
    for (; flooded < FLOOD; flooded++) {
        shmem_long_atomic_inc(&words[1], last);
        tests_in_this_call = 0;
    }
    return unused;
}

/* A call that cost a round trip would never return, and a stream must stall, not pile up. */
static void stopped(int process) {
    enum { STALLED_TESTS = 5000 };
    stop_process(process);
    shmem_long_p(words, 1, last);
    shmem_fence();
    shmem_long_atomic_set(words, 2, last);
    for (int i = 0; i < SIGNALS; i++)
        shmem_long_put_signal_nbi(&words[2 + i], local, 1, &signal_word, 1, SHMEM_SIGNAL_ADD, last);

    pthread_t thread;
    EXPECT_EQ(pthread_create(&thread, NULL, flood, NULL), 0);
    while (flooded < FLOOD && tests_in_this_call < STALLED_TESTS) usleep(1000);
    EXPECT(flooded < FLOOD && bytes_sent < MOST_BYTES);
    EXPECT_EQ(kill(process, SIGCONT), 0);
    pthread_join(thread, NULL);
    shmem_quiet();
    EXPECT_EQ(shmem_long_g(&words[0], last), 2);
    EXPECT_EQ(shmem_long_g(&words[1], last), FLOOD);
    EXPECT_EQ(shmem_uint64_g(&signal_word, last), SIGNALS);
}

int main(int argc, char **argv) {
    static int process;
    int level;
    shmem_init_thread(SHMEM_THREAD_SERIALIZED, &level);
    last = shmem_n_pes() - 1;
    process = getpid();
    words = shmem_calloc(WORDS, sizeof *words);
    const char *how = shmem_my_pe() == 0 ? argv[argc - 1] : "";
    if (strcmp(how, "aggregated") == 0) with_scripted_clock(aggregated);
    if (strcmp(how, "windows") == 0) windows();
    if (strcmp(how, "stopped") == 0) stopped(shmem_int_g(&process, last));
    shmem_finalize();
    return 0;
}
