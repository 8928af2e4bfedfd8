/* SHMEM_TEAM_SHARED and shmem_ptr must agree with each other and with the hosts' names.
 * Prints the size of each PE's shared team. */
#include "expect.h"

#include <shmem.h>
#include <string.h>
#include <unistd.h>

static char host[64];
static int global, one = 1, count;

int main(void) {
    shmem_init();
    int me = shmem_my_pe(), members = 0;
    int *heap = shmem_malloc(sizeof *heap);
    *heap = global = me;
    gethostname(host, sizeof host - 1);
    shmem_barrier_all();
    for (int pe = 0; pe < shmem_n_pes(); pe++) {
        char theirs[sizeof host];
        shmem_getmem(theirs, host, sizeof host, pe);
        int rank = shmem_team_translate_pe(SHMEM_TEAM_WORLD, pe, SHMEM_TEAM_SHARED);
        const int *mapped = shmem_ptr(heap, pe), *mapped_global = shmem_ptr(&global, pe);
        EXPECT_EQ(mapped != NULL, rank >= 0);
        EXPECT(!mapped_global || *mapped_global == pe);
        if (rank < 0) continue;
        members++;
        EXPECT_EQ(strcmp(theirs, host), 0);
        EXPECT_EQ(*mapped, pe);
        EXPECT(shmem_team_ptr(SHMEM_TEAM_SHARED, heap, rank) == mapped);
    }
    shmem_sum_reduce(SHMEM_TEAM_SHARED, &count, &one, 1);
    EXPECT_EQ(count, members);
    printf("shared=%d\n", members);
    shmem_finalize();
}
