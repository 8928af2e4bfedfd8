/* All PEs put to one, more than its queue holds. A barrier must still complete every put. */
#include "expect.h"

#include <shmem.h>

enum { ROUNDS = 60, PUTS = 20, MAX_PES = 8 };

static char bytes[PUTS * MAX_PES];

int main(void) {
    shmem_init();
    int me = shmem_my_pe(), npes = shmem_n_pes();
    EXPECT(npes <= MAX_PES);
    for (int round = 1; round <= ROUNDS; round++) {
        for (int i = 0; i < PUTS; i++) shmem_char_p(&bytes[i * npes + me], (char)round, 0);
        shmem_barrier_all();
        for (int i = 0; me == 0 && i < PUTS * npes; i++) EXPECT_EQ(bytes[i], round);
        shmem_sync_all();
    }
    shmem_finalize();
}
