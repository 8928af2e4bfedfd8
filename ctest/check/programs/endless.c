/* A job that does not end, and is no deadlock. With "early" it never gets as far as shmem_init,
 * with "term" each PE sends itself SIGTERM, and with "quick" it does end. */
#include <pthread.h>
#include <shmem.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static void *count(void *unused) {
    for (volatile unsigned long counter = 1; counter; counter++) continue; // <-
    return unused;
}

static void *terminate(void *unused) {
    usleep(300000);
    kill(getpid(), SIGTERM);
    return unused;
}

int main(int argc, char **argv) {
    const char *mode = argv[argc - 1];
    pthread_t thread;
    if (!strcmp(mode, "early")) sleep(100);
    shmem_init();
    printf("PE %d has started\n", shmem_my_pe());
    if (!strcmp(mode, "quick")) return 0;
    if (!strcmp(mode, "term")) pthread_create(&thread, NULL, terminate, NULL);
    if (shmem_my_pe() == 0) {
        pthread_create(&thread, NULL, count, NULL);
        sleep(100); // <-
        puts("woken");
    }
    shmem_barrier_all(); // <-
    shmem_finalize();
    return 0;
}
