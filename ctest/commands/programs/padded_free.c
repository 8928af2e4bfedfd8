/* Frees a pointer that lies some bytes into its block, and then frees that block twice. */
#include <shmem.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    int padding = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 0;
    shmem_init();
    shmem_malloc(64);
    char *block = shmem_malloc(8192);
    shmem_free(block + padding);
    if (shmem_malloc(8192) == block) puts("reused");
    shmem_free(block);
    shmem_free(block + padding);
    shmem_finalize();
    return 0;
}
