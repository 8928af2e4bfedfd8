/* PE 1 makes no call until PE 0 has done an atomic on its global. Prints how many other PEs'
 * globals PE 0 maps. */
#include "expect.h"

#include <shmem.h>
#include <unistd.h>

static long flag, mark;

int main(void) {
    shmem_init();
    int me = shmem_my_pe(), mapped = 0;
    mark = 100 + me;
    shmem_barrier_all();
    for (int pe = 0; pe < shmem_n_pes(); pe++) {
        const long *theirs = shmem_ptr(&mark, pe);
        EXPECT(!theirs || *theirs == 100 + pe);
        mapped += theirs && pe != me;
    }
    if (me == 0) {
        usleep(50000);
        EXPECT_EQ(shmem_long_atomic_compare_swap(&flag, 0, 1, 1), 0);
        printf("%d\n", mapped);
    }
    while (me == 1 && !__atomic_load_n(&flag, __ATOMIC_ACQUIRE)) usleep(1000);
    shmem_finalize();
    return 0;
}
