// Lesson 11. Each PE adds up entries of a table that is spread over all PEs. Between hosts that is
// slow, and docs/tutorial.md asks the profiler why.
#include <shmemx.h>
#include <stdio.h>

enum { ENTRIES = 1000, LOOKUPS = 20000 };

static long table[ENTRIES], found[LOOKUPS], sum, total;

static void look_up(int pes) {
    for (int i = 0; i < LOOKUPS; i++) {
        int entry = i * 7 % ENTRIES, owner = i % pes;
        shmem_long_get(&found[i], &table[entry], 1, owner);
    }
}

int main(void) {
    shmem_init();
    int me = shmem_my_pe(), pes = shmem_n_pes();
    for (int i = 0; i < ENTRIES; i++) table[i] = me * ENTRIES + i;
    shmem_barrier_all();

    shmemx_region_begin("look-up");
    look_up(pes);
    shmemx_region_end();

    for (int i = 0; i < LOOKUPS; i++) sum += found[i];
    shmem_long_sum_reduce(SHMEM_TEAM_WORLD, &total, &sum, 1);
    if (me == 0) printf("total %ld\n", total);
    shmem_finalize();
    return 0;
}
