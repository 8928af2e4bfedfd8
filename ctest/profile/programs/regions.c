// Two regions that take turns, one with small puts and one with large gets, and then a short one
// in which the others wait for PE 1. Most of the run lies outside all three.
#include <shmemx.h>
#include <unistd.h>

enum { ROUNDS = 4, PUTS = 50, LARGE = 8192, MEETINGS = 6, LATE_US = 60000 };

static long words[LARGE], got[LARGE];

int main(void) {
    shmem_init();
    int me = shmem_my_pe(), next = (me + 1) % shmem_n_pes();
    for (int round = 0; round < ROUNDS; round++) {
        shmemx_region_begin("puts #1 & 100% <b>");
        for (int i = 0; i < PUTS; i++) shmem_long_p(&words[i], i, next);
        shmem_quiet();
        shmemx_region_end();
        shmemx_region_begin("gets");
        shmem_long_get(got, words, LARGE, next);
        shmemx_region_end();
    }
    shmemx_region_begin("solve");
    double begin = shmemx_wtime();
    for (int i = 0; i < MEETINGS; i++) {
        if (me == 1) usleep(LATE_US);
        shmem_barrier_all();
    }
    shmemx_region_end();
    // The late PE then costs less than a tenth of the run, however slow the machine is.
    double end = begin + 8 * (shmemx_wtime() - begin);
    while (shmemx_wtime() < end) usleep(LATE_US);
    shmem_finalize();
    return 0;
}
