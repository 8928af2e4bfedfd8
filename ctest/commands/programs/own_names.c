/* In C89. It defines some of the old names itself, and calls another. */
#include <pshmem.h>
#include <shmemx.h>

static int my_pe;
int num_pes = 7;

void shmem_udcflush(void) { num_pes++; }

int main(void) {
    shmem_init();
    my_pe = shmem_my_pe();
    shmem_udcflush();
    shmem_clear_cache_inv();
    shmem_finalize();
    return my_pe < 0 || num_pes != 8;
}
