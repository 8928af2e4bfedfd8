/* A job of two executables, built from this with KIND 0 and 1. PEs of one kind are two apart.
 * With an argument, PE 0 makes that mistake. */
#include "expect.h"

#include <shmem.h>
#include <stdint.h>
#include <string.h>

#ifndef KIND
#define KIND 0
#endif

#ifdef BALLAST
char ballast[BALLAST] = {1};
#endif

static long counter, guarded, sum, locks[4], sync_words[SHMEM_BARRIER_SYNC_SIZE];
static uint64_t signal_word;
static const long constant = 40 + KIND;
static const struct {
    const long *pointer;
    long value;
} relocated = {&counter, 50 + KIND};

static void check_queries(long *heap) {
    for (int pe = 0; pe < shmem_n_pes(); pe++) {
        int same = pe % 2 == KIND;
        EXPECT_EQ(shmem_pe_accessible(pe), same);
        EXPECT(shmem_addr_accessible(heap, pe));
        const void *globals[] = {&counter, &constant, &relocated};
        for (int i = 0; i < 3; i++) {
            EXPECT_EQ(shmem_addr_accessible(globals[i], pe), same);
            EXPECT(same || !shmem_ptr(globals[i], pe));
        }
    }
}

static void use_globals(shmem_team_t own_kind) {
    int twin = (shmem_my_pe() + 2) % shmem_n_pes(), members = shmem_team_n_pes(own_kind);
    shmem_long_atomic_add(&counter, 10 + KIND, twin);
    EXPECT_EQ(shmem_long_g(&constant, twin), 40 + KIND);
    EXPECT_EQ(shmem_long_g(&relocated.value, twin), 50 + KIND);
    for (int i = 0; i < 4; i++) { /* their homes differ */
        shmem_set_lock(&locks[i]);
        shmem_long_p(&guarded, shmem_long_g(&guarded, KIND) + 1, KIND);
        shmem_clear_lock(&locks[i]);
        shmem_barrier(KIND, 1, members, sync_words);
    }
    EXPECT_EQ(shmem_long_g(&guarded, KIND), 4 * members);
    shmem_long_sum_reduce(own_kind, &sum, &counter, 1);
    EXPECT_EQ(sum, members * (10 + KIND));
}

static void make_mistake(const char *name, long *heap) {
    if (!strcmp(name, "put")) shmem_long_p(&counter, 1, 1);
    if (!strcmp(name, "strided")) shmem_long_iput(locks, heap, 2, 1, 2, 1);
    if (!strcmp(name, "constant")) shmem_long_g(&constant, 1);
    if (!strcmp(name, "relocated")) shmem_long_g(&relocated.value, 1);
    if (!strcmp(name, "atomic")) shmem_long_atomic_inc(&counter, 1);
    if (!strcmp(name, "signal"))
        shmem_long_put_signal(heap, heap, 1, &signal_word, 1, SHMEM_SIGNAL_SET, 1);
    if (!strcmp(name, "reduce")) shmem_long_sum_reduce(SHMEM_TEAM_WORLD, heap, &counter, 1);
}

int main(int argc, char **argv) {
    shmem_init();
    int me = shmem_my_pe(), npes = shmem_n_pes();
    long *heap = shmem_calloc(2, sizeof *heap);
    if (argc > 1 && me == 0) make_mistake(argv[1], heap);
    shmem_team_t row, column;
    shmem_team_split_2d(SHMEM_TEAM_WORLD, 2, NULL, 0, &row, NULL, 0, &column);
    check_queries(heap);
    use_globals(column);
    shmem_long_atomic_add(&heap[0], me, (me + 1) % npes);
    shmem_barrier_all();
    shmem_long_sum_reduce(SHMEM_TEAM_WORLD, &heap[1], &heap[0], 1);
    EXPECT_EQ(heap[1], npes * (npes - 1) / 2);
    shmem_finalize();
    return 0;
}
