// Meant to add up 1/1 + 1/2 + ... + 1/N, but two PEs can update the sum at once.
#include <shmem.h>
#include <stdio.h>
#include <stdlib.h>

static double mine, sum;

int main(int argc, char **argv) {
    shmem_init();
    long terms = argc > 1 ? strtol(argv[1], NULL, 10) : 0;
    for (long i = shmem_my_pe() + 1; i <= terms; i += shmem_n_pes()) mine += 1.0 / (double)i;
    shmem_double_p(&sum, shmem_double_g(&sum, 0) + mine, 0);
    shmem_barrier_all();
    if (shmem_my_pe() == 0) printf("sum = %f\n", sum);
    shmem_finalize();
    return 0;
}
