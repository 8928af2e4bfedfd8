/* Prints the order in which the PEs got a lock, twice each. */
#include <shmem.h>
#include <stdio.h>

static long lock, order;

int main(void) {
    shmem_init();
    shmem_barrier_all();
    for (int i = 0; i < 2; i++) {
        shmem_set_lock(&lock);
        shmem_long_p(&order, shmem_long_g(&order, 0) * 10 + shmem_my_pe() + 1, 0);
        shmem_clear_lock(&lock);
    }
    shmem_barrier_all();
    if (shmem_my_pe() == 0) printf("%ld\n", order);
    shmem_finalize();
}
