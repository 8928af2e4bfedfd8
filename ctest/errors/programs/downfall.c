/* Usage: downfall crash|kill|exit. All PEs print their process numbers, and then PE 1 ends
 * so, while PE 0 is in a barrier and the others wait on a word. */
#include <shmem.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

int main(int argc, char **argv) {
    const char *how = argv[argc - 1];
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    shmem_init();
    long *never = shmem_calloc(1, sizeof *never);
    printf("process %d\n", (int)getpid());
    fflush(stdout);
    shmem_barrier_all();
    if (shmem_my_pe() == 1) {
        usleep(100000);
        if (strcmp(how, "crash") == 0) raise(SIGSEGV);
        if (strcmp(how, "kill") == 0) raise(SIGKILL);
        exit(3);
    }
    if (shmem_my_pe() == 0) shmem_barrier_all();
    shmem_long_wait_until(never, SHMEM_CMP_NE, 0);
    return 0;
}
