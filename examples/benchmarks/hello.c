// Starts and ends the library. scripts/bench times the whole job against floor/mpi_hello.c.
#include "resident.h"
#include <shmem.h>

int main(void) {
    shmem_init();
    if (shmem_my_pe() == shmem_n_pes() - 1) print_resident_memory();
    shmem_finalize();
    return 0;
}
