/* Locks are first come, first served. PEs join the queue in a shuffled order, well apart. */
#include "expect.h"

#include <shmem.h>
#include <unistd.h>

enum { PES = 4, APART_MICROSECONDS = 150000 };

int main(void) {
    static const int place_of[PES] = {0, 2, 3, 1}, pe_at[PES + 1] = {0, 3, 1, 2, 0};
    static long lock;
    static int go, served;
    shmem_init();
    EXPECT_EQ(shmem_n_pes(), PES);
    int place = place_of[shmem_my_pe()];
    if (place == 0) shmem_set_lock(&lock);
    if (place != 0) {
        shmem_int_wait_until(&go, SHMEM_CMP_EQ, 1);
        if (place > 1) usleep(APART_MICROSECONDS);
    }
    shmem_int_atomic_set(&go, 1, pe_at[place + 1]);
    shmem_quiet();
    if (place == 0) shmem_int_wait_until(&go, SHMEM_CMP_EQ, 1);
    if (place != 0) shmem_set_lock(&lock);
    EXPECT_EQ(shmem_int_atomic_fetch_inc(&served, 0), place);
    shmem_clear_lock(&lock);
    shmem_finalize();
    return 0;
}
