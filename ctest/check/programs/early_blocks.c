// Blocks from before shmem_init are overrun, and freed too early. With an argument they are not.
#include <mpi.h>
#include <shmem.h>
#include <stdlib.h>
#include <string.h>

static long table[8];

int main(int argc, char **argv) {
    size_t excess = argc == 1;
    long *copy = malloc(4 * sizeof *copy), *source = calloc(4, sizeof *source);
    long *grown = realloc(malloc(sizeof *grown), 6 * sizeof *grown);
    char *name = strdup(argv[0] ? "seven.." : "");
#ifdef MPI_FIRST
    MPI_Init(&argc, &argv);
#endif
    shmem_init();
    int me = shmem_my_pe();
    shmem_long_get(copy, table, 4 + excess, me);  // wrong
    shmem_long_get(grown, table, 6 + excess, me); // wrong
    shmem_putmem(table, name, 8 + excess, me);    // wrong
    shmem_quiet();
    shmem_long_put_nbi(table, source, 4, me); // wrong
    if (!excess) shmem_quiet();
    free(source);
    shmem_finalize();
#ifdef MPI_FIRST
    MPI_Finalize();
#endif
    free(copy);
    free(grown);
    free(name);
    return 0;
}
