// Each processing element (PE) sends its number to the next one, around a ring.
#include <shmem.h>
#include <stdio.h>

static int received; // every PE has a copy, which the other PEs can write

int main(void) {
    shmem_init();
    int me = shmem_my_pe();
    shmem_int_p(&received, me, (me + 1) % shmem_n_pes());
    shmem_barrier_all();
    printf("PE %d received %d\n", me, received);
    shmem_finalize();
    return 0;
}
