/* Usage: blocked_signals shmem_init|MPI_Init. The program's only thread blocks signals after
 * start-up. No other thread may take them, and start-up must leave its own mask as it was. */
#include "expect.h"

#include <mpi.h>
#include <shmem.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

static void send_and_take(int signal) {
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, signal);
    pthread_sigmask(SIG_BLOCK, &only, NULL);
    kill(getpid(), signal);
    usleep(20000); /* for another thread to take it */
    sigset_t pending;
    sigpending(&pending);
    EXPECT(sigismember(&pending, signal));
    int taken;
    EXPECT_EQ(sigwait(&only, &taken), 0);
}

int main(int argc, char **argv) {
    EXPECT_EQ(argc, 2);
    sigset_t before, after;
    sigemptyset(&before);
    sigaddset(&before, SIGUSR2);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (!strcmp(argv[1], "MPI_Init")) MPI_Init(NULL, NULL);
    shmem_init();
    pthread_sigmask(SIG_BLOCK, NULL, &after);
    for (int signal = 1; signal <= SIGRTMAX; signal++)
        EXPECT_EQ(sigismember(&after, signal), sigismember(&before, signal));
    const int signals[] = {SIGUSR1, SIGTERM, SIGINT, SIGHUP, SIGALRM, SIGCHLD, SIGRTMIN};
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) send_and_take(signals[i]);
    shmem_finalize();
    send_and_take(SIGUSR1);
    return 0;
}
