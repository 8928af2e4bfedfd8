/* Usage: host_batches shares|avoids|orders|overlaps|incast. What the channel asks of MPI, counted
 * through PMPI. In the first three, PE 0 addresses the PEs of the other hosts. */
#define _GNU_SOURCE
#include "expect.h"
#include "processes.h"

#include <mpi.h>
#include <pthread.h>
#include <shmem.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>

enum { MOST_PES = 32, PUT_BYTES = 8000 };

static atomic_long messages, bytes_sent, large_receives, clock_readings;
static atomic_bool frozen, withholding;
static struct timespec frozen_time;
static long word, done;
static int process, remote[MOST_PES], remotes;
static char block[PUT_BYTES];

/* When records leave depends on the time between them, so a test can stop the clock. */
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the C library's are reserved
int clock_gettime(clockid_t clock, struct timespec *time) {
    if (!frozen || clock != CLOCK_MONOTONIC) return (int)syscall(SYS_clock_gettime, clock, time);
    if (gettid() == process) clock_readings++;
    *time = frozen_time;
    return 0;
}

static void freeze_clock(void) {
    clock_gettime(CLOCK_MONOTONIC, &frozen_time);
    frozen = true;
}

int MPI_Isend(const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
              MPI_Request *request) {
    messages += count > 0;
    bytes_sent += count;
    return PMPI_Isend(buf, count, datatype, dest, tag, comm, request);
}

int MPI_Irecv(void *buf, int count, MPI_Datatype datatype, int source, int tag, MPI_Comm comm,
              MPI_Request *request) {
    large_receives += count >= PUT_BYTES;
    return PMPI_Irecv(buf, count, datatype, source, tag, comm, request);
}

int MPI_Test(MPI_Request *request, int *flag, MPI_Status *status) {
    if (!withholding) return PMPI_Test(request, flag, status);
    return PMPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_SELF, flag, MPI_STATUS_IGNORE); /* only polls */
}

static void add_to_each(int rounds, int left_out) {
    for (int round = 0; round < rounds; round++)
        for (int i = 0; i < remotes; i++)
            if (remote[i] != left_out) shmem_atomic_inc(&word, remote[i]);
}

/* A batch for each PE would take two messages for each. */
static void shares(void) {
    enum { ROUNDS = 200 };
    freeze_clock();
    messages = bytes_sent = 0;
    add_to_each(ROUNDS, -1);
    EXPECT(clock_readings < ROUNDS * remotes / 10);
    shmem_quiet();
    frozen = false;
    EXPECT(messages < remotes);
    EXPECT(bytes_sent < 17L * ROUNDS * remotes);
    for (int i = 0; i < remotes; i++) EXPECT_EQ(shmem_g(&word, remote[i]), ROUNDS);
}

/* Each PE in turn is stopped, which is what a PE that computes is like at its worst. A call that
 * needed it would never return. */
static void avoids(void) {
    for (int i = 0; i < remotes; i++) {
        int victim = remote[i], id = shmem_g(&process, victim);
        add_to_each(20, -1);
        shmem_quiet();
        stop_process(id);
        add_to_each(20, victim);
        shmem_quiet();
        shmem_atomic_inc(&word, victim);
        for (int k = 0; k < remotes; k++) {
            if (k == i) continue;
            usleep(1000);
            shmem_atomic_inc(&word, remote[k]);
            shmem_pe_quiet(&remote[k], 1);
            EXPECT_EQ(shmem_atomic_fetch(&word, remote[k]), 41L * (i + 1) - 20L * (k < i));
        }
        EXPECT_EQ(kill(id, SIGCONT), 0);
    }
}

/* Each PE in turn is stopped, and so holds back whatever it has received for its host-mates. A set
 * would go to its own target if it could, but must not overtake those additions. */
static void orders(void) {
    for (int i = 0; i < remotes; i++) {
        int id = shmem_g(&process, remote[i]);
        stop_process(id);
        add_to_each(3, -1);
        shmem_test(&done, SHMEM_CMP_EQ, 1); /* sends what is buffered */
        for (int k = 0; k < remotes; k++) shmem_atomic_set(&word, i, remote[k]);
        shmem_test(&done, SHMEM_CMP_EQ, 1);
        usleep(30000);
        EXPECT_EQ(kill(id, SIGCONT), 0);
        shmem_quiet();
        for (int k = 0; k < remotes; k++) EXPECT_EQ(shmem_g(&word, remote[k]), i);
    }
}

/* The last PE's MPI completes no receive until it has posted many. */
static void overlaps(void) {
    enum { POSTED = 4 };
    int last = shmem_n_pes() - 1;
    if (shmem_my_pe() == 0) {
        shmem_wait_until(&word, SHMEM_CMP_EQ, 1);
        for (int i = 0; i < 100; i++) shmem_putmem(block, block, PUT_BYTES, last);
        shmem_quiet();
    } else if (shmem_my_pe() == last) {
        large_receives = 0;
        withholding = true;
        shmem_atomic_set(&word, 1, 0);
        while (large_receives < POSTED) shmem_test(&word, SHMEM_CMP_EQ, 1);
        withholding = false;
    }
}

static atomic_long puts_made;

static void *flood(void *unused) {
    for (; puts_made < 400; puts_made++) shmem_putmem(block, block, PUT_BYTES, 0);
    return unused;
}

/* PE 0 takes in nothing until all the others have stalled, and reports what they had sent it. */
static void incast(void) {
    enum { MOST_BYTES = 6 << 20 };
    static long sent, total;
    if (shmem_my_pe() == 0) withholding = true;
    MPI_Barrier(MPI_COMM_WORLD);
    pthread_t thread;
    bool sends = !shmem_ptr(block, 0);
    if (sends) {
        bytes_sent = 0;
        EXPECT_EQ(pthread_create(&thread, NULL, flood, NULL), 0);
        for (long seen = -1; seen != puts_made || seen == 0; usleep(300000)) seen = puts_made;
        sent = bytes_sent;
    }
    MPI_Allreduce(&sent, &total, 1, MPI_LONG, MPI_SUM, MPI_COMM_WORLD);
    EXPECT(total > 0 && total < MOST_BYTES);
    withholding = false;
    if (sends) pthread_join(thread, NULL);
}

int main(int argc, char **argv) {
    int level;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_MULTIPLE, &level);
    shmem_init_thread(SHMEM_THREAD_MULTIPLE, &level);
    int me = shmem_my_pe(), pes = shmem_n_pes();
    EXPECT(pes <= MOST_PES);
    process = getpid();
    for (int pe = 0; pe < pes; pe++)
        if (!shmem_ptr(&word, pe)) remote[remotes++] = pe;
    shmem_barrier_all();
    const char *how = argv[argc - 1];
    if (me == 0 && strcmp(how, "shares") == 0) shares();
    if (me == 0 && strcmp(how, "avoids") == 0) avoids();
    if (me == 0 && strcmp(how, "orders") == 0) orders();
    if (strcmp(how, "overlaps") == 0) overlaps();
    if (strcmp(how, "incast") == 0) incast();
    for (int pe = 0; me == 0 && pe < pes; pe++) shmem_atomic_set(&done, 1, pe);
    while (!shmem_test(&done, SHMEM_CMP_EQ, 1)) usleep(2000);
    shmem_finalize();
    MPI_Finalize();
    return 0;
}
