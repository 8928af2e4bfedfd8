/* PE 1 spins on a copy of the flag, as the optimizer makes a loop of plain loads do. With an
 * argument it follows the checker's advice. */
#include "expect.h"

#include <shmem.h>

static int flag;

int main(int argc, char **argv) {
    (void)argv;
    shmem_init();
    volatile int loaded_once = flag;
    shmem_barrier_all();
    if (shmem_my_pe() == 0) {
        shmem_int_atomic_set(&flag, 1, 1);
    } else if (argc > 1) {
        shmem_int_wait_until(&flag, SHMEM_CMP_NE, 0);
        EXPECT_EQ(flag, 1);
    } else {
        while (!loaded_once) continue;
    }
    shmem_finalize();
    return 0;
}
