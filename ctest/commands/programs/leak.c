/* Loses a block, which the suppressions for MPI's leaks must not hide. */
#include <shmem.h>
#include <stdlib.h>

static void *volatile block;

int main(void) {
    shmem_init();
    block = malloc(4321);
    shmem_finalize();
    block = NULL;
}
