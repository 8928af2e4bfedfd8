/* A store through shmem_ptr, a put from another host and an atomic all reach the same memory, in
 * the heap and in the globals, and again after a second start. Each PE prints its shared team. */
#include "expect.h"

#include <shmem.h>
#include <sys/resource.h>

#ifndef MAPS_GLOBALS
#define MAPS_GLOBALS 1
#endif

enum { MOST_PES = 16 };

struct words {
    long from[MOST_PES], count;
};

static void exchange(struct words *words, int mates_map_it) {
    int me = shmem_my_pe(), npes = shmem_n_pes();
    *words = (struct words){0};
    shmem_barrier_all();
    for (int pe = 0; pe < npes; pe++) {
        int mate = shmem_team_translate_pe(SHMEM_TEAM_WORLD, pe, SHMEM_TEAM_SHARED) >= 0;
        struct words *theirs = shmem_ptr(words, pe);
        EXPECT_EQ(theirs != NULL, pe == me || (mate && mates_map_it));
        if (theirs)
            theirs->from[me] = 100 * me + pe;
        else
            shmem_long_p(&words->from[me], 100 * me + pe, pe);
        shmem_long_atomic_inc(&words->count, pe);
    }
    shmem_barrier_all();
    EXPECT_EQ(words->count, npes);
    for (int pe = 0; pe < npes; pe++)
        for (int from = 0; from < npes; from++)
            EXPECT_EQ(shmem_long_g(&words->from[from], pe), 100 * from + pe);
    shmem_barrier_all();
}

/* The default heap is twice this. */
static void expect_sparse_heap(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    EXPECT(usage.ru_maxrss < 256 << 10);
}

static void print_shared_team(void) {
    char line[16 * MOST_PES];
    int used = snprintf(line, sizeof line, "PE %d:", shmem_my_pe());
    for (int rank = 0; rank < shmem_team_n_pes(SHMEM_TEAM_SHARED); rank++)
        used += snprintf(line + used, sizeof line - (size_t)used, " %d",
                         shmem_team_translate_pe(SHMEM_TEAM_SHARED, rank, SHMEM_TEAM_WORLD));
    line[used++] = '\n';
    fwrite(line, 1, (size_t)used, stdout); /* one write, so that the PEs' lines don't mix */
}

int main(void) {
    static struct words global;
    for (int start = 0; start < 2; start++) {
        shmem_init();
        EXPECT(shmem_n_pes() <= MOST_PES);
        exchange(shmem_malloc(sizeof global), 1);
        exchange(&global, MAPS_GLOBALS);
        expect_sparse_heap();
        if (start == 1) print_shared_team();
        shmem_finalize();
    }
    return 0;
}
