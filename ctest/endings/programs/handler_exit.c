/* Usage: handler_exit running|finalized all|last _exit|exec|global_exit STATUS STATE. A signal
 * handler ends all PEs, or only the last, while they are inside malloc, stdio, mpi, a wait or a
 * sleep. A PE that gets no signal prints "finished" after WORK_SECONDS, and returns. */
#define _GNU_SOURCE
#include "expect.h"

#include <malloc.h>
#include <mpi.h>
#include <shmem.h>
#include <signal.h>
#include <stdbool.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

static const char *how;
static int status;
static long never;
static FILE *real_stderr;

static bool is(const char *text, const char *wanted) { return strcmp(text, wanted) == 0; }

// NOLINTBEGIN(bugprone-signal-handler): that is what is tested
static void on_signal(int signal) {
    (void)signal;
    if (is(how, "global_exit")) shmem_global_exit(status);
    if (is(how, "exec")) execl("/bin/echo", "echo", "replaced", (char *)NULL);
    _exit(status);
}
// NOLINTEND(bugprone-signal-handler)

static ssize_t raise_in_write(void *cookie, const char *data, size_t bytes) {
    (void)cookie, (void)data;
    stderr = real_stderr;
    raise(SIGALRM);
    return (ssize_t)bytes;
}

static FILE *raising_stream(void) {
    return fopencookie(NULL, "w", (cookie_io_functions_t){.write = raise_in_write});
}

/* So that the signal surely comes while the lock is held: malloc_stats writes under malloc's. */
static void get_signal_in_malloc(void) {
    stderr = raising_stream();
    setvbuf(stderr, NULL, _IONBF, 0);
    malloc_stats();
}

static void get_signal_in_stdio(void) {
    flockfile(stdout);
    flockfile(stderr);
    fputs("text", raising_stream());
    fflush(NULL);
}

static void get_signal_in(const char *state) {
    if (is(state, "malloc")) get_signal_in_malloc();
    if (is(state, "stdio")) get_signal_in_stdio();
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = 200000}, NULL);
    if (is(state, "mpi"))
        MPI_Recv(NULL, 0, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (is(state, "wait")) shmem_long_wait_until(&never, SHMEM_CMP_NE, 0);
    sleep(1000);
}

int main(int argc, char **argv) {
    EXPECT_EQ(argc, 6);
    how = argv[3];
    status = (int)strtol(argv[4], NULL, 10);
    real_stderr = stderr;
    signal(SIGALRM, on_signal);
    shmem_init();
    bool gets_signal = is(argv[2], "all") || shmem_my_pe() == shmem_n_pes() - 1;
    shmem_barrier_all();
    if (is(argv[1], "finalized")) shmem_finalize();
    if (gets_signal) get_signal_in(argv[5]);
    const char *seconds = getenv("WORK_SECONDS");
    sleep(seconds ? (unsigned)strtol(seconds, NULL, 10) : 0);
    fputs("finished\n", stdout);
    return 0;
}
