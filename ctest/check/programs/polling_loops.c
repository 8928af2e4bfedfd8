/* The last PE polls, in the way that the argument names, for a value that nobody sends. The others
 * wait in shmem_finalize, or with "exited" have left without it. Some of the loops end by
 * themselves, later than a deadlock is reported. */
#include <shmem.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { SECONDS = 3 };

static int flag;
static long lock;
static volatile int loaded;
static const char *wanted;

static bool is(const char *way) { return !strcmp(wanted, way); }
static bool arrived(void) { return shmem_int_test(&flag, SHMEM_CMP_EQ, 1); }
static void on_alarm(int signal) { loaded = signal; }

// clang-format off
static void poll_for_ever(void) {
    if (is("test")) while (!shmem_int_test(&flag, SHMEM_CMP_EQ, 1)) continue;
    if (is("fetch")) while (!shmem_int_atomic_fetch(&flag, 0)) continue;
    if (is("swap")) while (shmem_int_atomic_compare_swap(&flag, 1, 2, 0) != 1) continue;
    if (is("sleep")) while (!shmem_int_g(&flag, 0)) usleep(20000);
    if (is("lock")) while (shmem_test_lock(&lock)) continue;
    if (is("exited")) while (!shmem_int_atomic_fetch(&flag, 0)) continue;
    if (is("load")) while (!loaded) continue;
}
// clang-format on

static void poll_for_a_while(void) {
    time_t end = time(NULL) + SECONDS + 1;
    while (is("clock") && !arrived() && time(NULL) < end) continue;

    volatile int *tries = calloc(1, sizeof *tries);
    if (is("count"))
        while (!arrived() && ++*tries < SECONDS * 1000) usleep(1000);
    free((void *)tries);

    if (!is("alarm")) return;
    signal(SIGALRM, on_alarm);
    alarm(SECONDS);
    while (!loaded) continue;
}

/* Each of these keeps the checker from tracing a loop. */
static void poll_untraced(void) {
    sigset_t all;
    sigfillset(&all);
    for (volatile unsigned long tries = 0; is("counting") && !arrived();) tries++;
    if (is("blocked")) pthread_sigmask(SIG_BLOCK, &all, NULL);
    if (is("handler") || is("brief") || is("long")) signal(SIGALRM, on_alarm);
    if (is("long")) alarm(SECONDS + 1);
    if (is("brief")) ualarm(600000, 0);
    while ((is("brief") || is("long")) && !arrived() && !loaded) continue;
    while ((is("blocked") || is("handler")) && !loaded) continue;
}

int main(int argc, char **argv) {
    wanted = argv[argc - 1];
    shmem_init();
    if (shmem_my_pe() == 0) shmem_set_lock(&lock);
    shmem_barrier_all();
    if (shmem_my_pe() == shmem_n_pes() - 1) {
        poll_for_ever();
        poll_for_a_while();
        poll_untraced();
    }
    if (!is("exited")) shmem_finalize();
    return 0;
}
