/* A producer sends three messages before its consumer takes the first. They go to one place, or
 * with "slots" each to its own, or with "acknowledged" to one place in turn. */
#include "expect.h"

#include <shmem.h>
#include <string.h>

enum { ROUNDS = 3 };

static int items[ROUNDS], progress, sent, taken;

int main(int argc, char **argv) {
    int step = !strcmp(argv[argc - 1], "slots"), in_turn = !strcmp(argv[argc - 1], "acknowledged");
    shmem_init();
    for (volatile int i = 0; shmem_my_pe() == 0 && i < ROUNDS; i++) {
        shmem_int_p(&progress, i, 1);        /* overwritten too, but read only at the end */
        shmem_int_p(&items[i * step], i, 1); // put
        shmem_fence();
        shmem_int_atomic_inc(&sent, 1);
        if (in_turn) shmem_int_wait_until(&taken, SHMEM_CMP_GT, i);
    }
    if (shmem_my_pe() == 1 && !in_turn) shmem_int_wait_until(&sent, SHMEM_CMP_GE, ROUNDS);
    for (volatile int i = 0; shmem_my_pe() == 1 && i < ROUNDS; i++) {
        shmem_int_wait_until(&sent, SHMEM_CMP_GT, i);
        int item = items[i * step]; // read
        EXPECT_EQ(item, step || in_turn ? i : ROUNDS - 1);
        shmem_int_atomic_inc(&taken, 0);
    }
    shmem_barrier_all();
    if (shmem_my_pe() == 1) EXPECT_EQ(progress, ROUNDS - 1);
    shmem_finalize();
    return 0;
}
