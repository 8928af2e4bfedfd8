/* Adds up the last 4 MiB of a block of this many MiB, none of which was written. */
#include <shmem.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    shmem_init();
    size_t per_mib = (1 << 20) / sizeof(unsigned long), count = atoi(argv[argc - 1]) * per_mib;
    unsigned long *values = shmem_malloc(count * sizeof *values), total = 0;
    for (size_t i = count - 4 * per_mib; i < count; i++) total += values[i]; // wrong
    printf("%lu\n", total);
    shmem_finalize();
    return 0;
}
