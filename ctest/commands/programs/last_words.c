/* PE 0 ends the job while every PE has an unfinished line. */
#include <shmem.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char **argv) {
    static long word;
    shmem_init();
    printf("no newline");
    shmem_barrier_all();
    if (shmem_my_pe() == 0 && argc > 1) {
        if (!strcmp(argv[1], "global_exit")) shmem_global_exit(3);
        shmem_long_p(&word, 1, -1);
    }
    shmem_finalize();
    return 0;
}
