/* Usage: streams aggregated|stopped|windows. What PE 0 asks of MPI for streams of small operations
 * to the last PE, counted through PMPI. */
#include "expect.h"

#include <mpi.h>
#include <pthread.h>
#include <shmem.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

enum { WORDS = 20000, SIGNALS = 20, FLOOD = 2000000, MOST_BYTES = 16 << 20, MOST_UNFLUSHED = 4096 };

static _Thread_local long one_sided, messages, unflushed, most_unflushed;
static atomic_long bytes_sent, flooded;
static long *words, local[WORDS];
static uint64_t signal_word;
static int last;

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
    messages++;
    bytes_sent += count;
    return PMPI_Isend(data, count, type, rank, tag, comm, request);
}

static void aggregated(void) {
    usleep(10000);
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
        usleep(10000);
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
    for (; flooded < FLOOD; flooded++) shmem_long_atomic_inc(&words[1], last);
    return unused;
}

/* A call that cost a round trip would never return, and a stream must stall, not pile up. */
static void stopped(int process) {
    EXPECT_EQ(kill(process, SIGSTOP), 0);
    usleep(50000);
    shmem_long_p(words, 1, last);
    shmem_fence();
    shmem_long_atomic_set(words, 2, last);
    for (int i = 0; i < SIGNALS; i++)
        shmem_long_put_signal_nbi(&words[2 + i], local, 1, &signal_word, 1, SHMEM_SIGNAL_ADD, last);

    pthread_t thread;
    EXPECT_EQ(pthread_create(&thread, NULL, flood, NULL), 0);
    for (long before = -1; flooded == 0 || flooded != before; usleep(100000)) before = flooded;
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
    if (strcmp(how, "aggregated") == 0) aggregated();
    if (strcmp(how, "windows") == 0) windows();
    if (strcmp(how, "stopped") == 0) stopped(shmem_int_g(&process, last));
    shmem_finalize();
    return 0;
}
