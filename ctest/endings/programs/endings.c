/* Usage: endings WHEN HOW STATUS OTHERS. The last PE ends in the way HOW, while OpenSHMEM is
 * "running" or "finalized", and the other PEs do OTHERS. Each PE leaves "started" in the buffer of
 * its file out.PE, and adds "finished" if it gets to the end of main. */
#define _GNU_SOURCE
#include "expect.h"

#include <mpi.h>
#include <poll.h>
#include <pthread.h>
#include <shmem.h>
#include <shmemx.h>
#include <signal.h>
#include <stdbool.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <unistd.h>

static int me, last, status;
static long word, never, lock, sum;
static shmem_team_t others_team;
static FILE *out;

static bool is(const char *text, const char *wanted) { return strcmp(text, wanted) == 0; }

// NOLINTNEXTLINE(bugprone-signal-handler): that is what is tested
static void end_job(void) { shmem_global_exit(status); }

static void on_signal(int signal) {
    (void)signal;
    end_job();
}

static void end_job_soon(void) {
    signal(SIGALRM, on_signal);
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = 100000}, NULL);
}

static void end(const char *how) {
    if (is(how, "finalize")) shmem_finalize();
    if (is(how, "global_exit")) end_job();
    if (is(how, "global_exit_at_exit")) atexit(end_job);
    if (is(how, "error")) shmem_long_p(&word, 0, last + 1);
    if (is(how, "signal_in_wait")) {
        end_job_soon();
        shmem_long_wait_until(&never, SHMEM_CMP_NE, 0);
    }
    if (is(how, "signal_in_mpi")) {
        end_job_soon();
        MPI_Recv(NULL, 0, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
    if (is(how, "kill")) raise(SIGKILL);
    if (is(how, "crash")) raise(SIGSEGV);
    if (is(how, "_exit") || is(how, "quick_exit") || is(how, "exec")) fflush(out);
    if (is(how, "_exit")) _exit(status);
    if (is(how, "quick_exit")) quick_exit(status);
    if (is(how, "exec")) execlp("sh", "sh", "-c", "sleep 0.2; echo replaced", (char *)NULL);
    exit(status);
}

/* Each PE is busy in another way, and none ever ends. */
static void stay_busy(void) {
    int ends[2];
    switch (me) {
    case 0:
        for (volatile unsigned i = 0;; i++) continue;
    case 1: shmem_barrier_all(); break;
    case 2:
        while (!shmem_long_test(&never, SHMEM_CMP_NE, 0)) continue;
        break;
    case 3:
        while (!shmem_long_atomic_fetch(&never, last)) continue;
        break;
    case 4:
        while (shmem_test_lock(&lock)) continue;
        break;
    default: EXPECT(pipe(ends) == 0 && fgetc(fdopen(ends[0], "r")) == 0);
    }
}

/* Longer than it takes to find a wait that cannot end. */
static void *work_and_tell(void *unused) {
    const char *seconds = getenv("WORK_SECONDS");
    sleep(seconds ? atoi(seconds) : 3);
    shmem_long_p(&word, 5, last);
    shmem_quiet();
    EXPECT_EQ(shmem_long_atomic_fetch_inc(&word, last), 5);
    EXPECT_EQ(shmem_long_g(&word, last), 6);
    shmem_long_atomic_set(&word, 1, 0);
    return unused;
}

/* PE 0 waits for a thread of its own, and the rest for PE 0. */
static void work_on(void) {
    if (me == 0) {
        pthread_t thread;
        EXPECT_EQ(pthread_create(&thread, NULL, work_and_tell, NULL), 0);
        shmem_long_wait_until(&word, SHMEM_CMP_EQ, 1);
        pthread_join(thread, NULL);
    }
    shmem_team_sync(others_team);
}

static void poll_in_vain(void) {
    while (me == 0 && !shmem_long_test(&never, SHMEM_CMP_NE, 0)) continue;
    while (me == 1 && !shmem_long_atomic_fetch(&never, last)) continue;
    while (shmem_test_lock(&lock)) usleep(100);
}

/* Until the file "stderr" shows the warning. */
static void poll_until_warned(void) {
    for (struct stat errors = {0}; errors.st_size == 0; stat("stderr", &errors)) {
        if (me == 0) shmem_long_test(&never, SHMEM_CMP_NE, 0);
        if (me == 1) shmem_long_atomic_fetch(&never, last);
        if (me == 2) shmem_test_lock(&lock);
        usleep(1000);
    }
}

enum { LONGER_THAN_A_VERDICT_MS = 4000 };

static void poll_for_a_while(void) {
    double end = shmemx_wtime() + LONGER_THAN_A_VERDICT_MS / 1000.0;
    while (!shmem_long_test(&never, SHMEM_CMP_NE, 0) && shmemx_wtime() < end) continue;
    /* Only the checker may single-step the program, which takes this signal. */
    struct sigaction trap;
    EXPECT_EQ(sigaction(SIGTRAP, NULL, &trap), 0);
    EXPECT(trap.sa_handler == SIG_DFL || getenv("ORIEL_CHECK"));
}

static void *await_input(void *unused) {
    poll(NULL, 0, LONGER_THAN_A_VERDICT_MS);
    shmem_long_atomic_set(&word, 1, me);
    return unused;
}

static void await_thread(bool polls) {
    pthread_t thread;
    EXPECT_EQ(pthread_create(&thread, NULL, await_input, NULL), 0);
    while (polls && !shmem_long_test(&word, SHMEM_CMP_EQ, 1)) continue;
    shmem_long_wait_until(&word, SHMEM_CMP_EQ, 1);
    pthread_join(thread, NULL);
}

static void restart(void) {
    shmem_init();
    shmem_finalize();
}

static void go_on(const char *others) {
    if (is(others, "busy")) stay_busy();
    if (strstr(others, "work")) work_on();
    if (is(others, "wait")) shmem_long_wait_until(&never, SHMEM_CMP_NE, 0);
    if (is(others, "poll")) poll_in_vain();
    if (is(others, "poll_until_warned")) poll_until_warned();
    if (is(others, "poll_for_a_while")) poll_for_a_while();
    if (is(others, "poll_for_thread")) await_thread(true);
    if (is(others, "wait_for_input")) await_thread(false);
    if (is(others, "lock")) shmem_set_lock(&lock);
    if (is(others, "barrier")) shmem_barrier_all();
    if (is(others, "reduce")) shmem_long_sum_reduce(SHMEM_TEAM_WORLD, &sum, &word, 1);
    if (is(others, "split"))
        shmem_team_split_strided(SHMEM_TEAM_WORLD, 0, 1, 1, NULL, 0, &others_team);
    if (strstr(others, "finalize")) shmem_finalize();
    if (is(others, "restart")) restart();
    if (is(others, "pause")) usleep(500000);
    if (is(others, "sleep")) sleep(1000);
}

int main(int argc, char **argv) {
    EXPECT_EQ(argc, 5);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    status = atoi(argv[3]);
    int level;
    if (is(argv[1], "start_pes"))
        start_pes(0);
    else if (strstr(argv[4], "work") || is(argv[4], "lock") || is(argv[4], "poll_for_thread") ||
             is(argv[4], "wait_for_input") || is(argv[2], "signal_in_mpi"))
        shmem_init_thread(SHMEM_THREAD_MULTIPLE, &level);
    else
        shmem_init();
    if (is(argv[1], "nested")) shmem_init();
    me = shmem_my_pe();
    last = shmem_n_pes() - 1;
    char name[32];
    snprintf(name, sizeof name, "out.%d", me);
    EXPECT((out = fopen(name, "w")));
    fputs("started\n", out);
    shmem_team_split_strided(SHMEM_TEAM_WORLD, 0, 1, last, NULL, 0, &others_team);
    if (me == last) shmem_set_lock(&lock);
    shmem_barrier_all();
    if (is(argv[1], "finalized") || is(argv[1], "restarted")) shmem_finalize();
    if (is(argv[1], "restarted")) restart();
    if (me == last) {
        if (is(argv[4], "poll_until_warned"))
            EXPECT(freopen("stderr", "w", stderr) && !setvbuf(stderr, NULL, _IONBF, 0));
        if (is(argv[4], "busy")) usleep(100000);
        end(argv[2]);
    }
    go_on(argv[4]);
    fputs("finished\n", out);
    return 0;
}
