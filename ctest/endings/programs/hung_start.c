/* PE 0's shmem_init waits for a PE that never calls it, until its alarm comes. */
#include <shmem.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void on_alarm(int signal) {
    (void)signal;
    _exit(write(STDOUT_FILENO, "alarm\n", 6) > 0 ? 3 : 4);
}

int main(void) {
    const char *rank = getenv("PMI_RANK") ? getenv("PMI_RANK") : getenv("PMIX_RANK");
    if (!rank || strcmp(rank, "0") != 0) sleep(1000);
    signal(SIGALRM, on_alarm);
    alarm(1);
    shmem_init();
    return 0;
}
