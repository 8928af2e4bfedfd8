// Lesson 6. All PEs of a team call a collective together. These three compute pi as an integral.
#include <shmem.h>
#include <stdio.h>

// A collective's source and destination are both symmetric.
static long wanted, intervals, mine;
static double part, pi;

int main(void) {
    shmem_init();
    int me = shmem_my_pe(), pes = shmem_n_pes();
    long *shares = shmem_malloc(pes * sizeof *shares);

    if (me == 0) wanted = 100002;
    shmem_long_broadcast(SHMEM_TEAM_WORLD, &intervals, &wanted, 1, 0);

    for (long i = me; i < intervals; i += pes) {
        double x = (i + 0.5) / intervals;
        part += 4 / (1 + x * x) / intervals;
        mine++;
    }
    shmem_double_sum_reduce(SHMEM_TEAM_WORLD, &pi, &part, 1);
    shmem_long_fcollect(SHMEM_TEAM_WORLD, shares, &mine, 1);

    if (me == 0) {
        printf("pi is about %.8f\nintervals by PE:", pi);
        for (int pe = 0; pe < pes; pe++) printf(" %ld", shares[pe]);
        printf("\n");
    }
    shmem_free(shares);
    shmem_finalize();
    return 0;
}
