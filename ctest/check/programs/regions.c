/* A correct program that uses the profiler's regions, and one routine that is not portable. */
#include <shmem.h>
#include <shmemx.h>

int main(void) {
    shmem_init();
    shmemx_region_begin("solve");
    shmemx_wtime();
    shmemx_region_end();
    shmem_finalize();
    return 0;
}
