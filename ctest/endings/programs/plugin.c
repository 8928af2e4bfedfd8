/* A shared library that starts and ends OpenSHMEM. */
#include <shmem.h>

int work(void) {
    shmem_init();
    int pe = shmem_my_pe();
    shmem_finalize();
    return pe;
}
