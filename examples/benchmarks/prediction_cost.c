// What a prediction costs: a stencil on a ring of PEs, to be run with oshrun --predict. It prints
// the CPU time of all PEs during the steps, and how much of that was the stencil's own computing.
// Clocks of CPU time stay real in a prediction.
#include <shmem.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { STEPS = 10 };

static double seconds_on(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void relax(double *restrict to, const double *restrict from, size_t edge) {
    for (size_t at = edge; at < (edge - 1) * edge; at++)
        to[at] = (from[at - edge] + from[at + edge] + from[at - 1] + from[at + 1]) / 4 + 1;
}

int main(int argc, char **argv) {
    static double mine[2], all[2];
    size_t edge = argc > 1 ? strtoul(argv[1], NULL, 10) : 512;
    shmem_init();
    int me = shmem_my_pe(), pes = shmem_n_pes();
    double *tiles =
        edge >= 4 && edge <= 1 << 16 ? shmem_calloc(2 * edge * edge, sizeof *tiles) : NULL;
    if (!tiles) {
        if (me == 0) fprintf(stderr, "usage: [EDGE], 4 or more, of two tiles that fit the heap\n");
        shmem_finalize();
        return 2;
    }
    for (size_t at = 0; at < 2 * edge * edge; at++) tiles[at] = me;
    shmem_barrier_all();
    mine[0] = -seconds_on(CLOCK_PROCESS_CPUTIME_ID);
    for (size_t step = 0; step < STEPS; step++) {
        double *from = tiles + step % 2 * edge * edge, *to = tiles + (step + 1) % 2 * edge * edge;
        mine[1] -= seconds_on(CLOCK_THREAD_CPUTIME_ID);
        relax(to, from, edge);
        mine[1] += seconds_on(CLOCK_THREAD_CPUTIME_ID);
        shmem_double_put(to + (edge - 1) * edge, to + edge, edge, (me + pes - 1) % pes);
        shmem_double_put(to, to + (edge - 2) * edge, edge, (me + 1) % pes);
        shmem_barrier_all();
    }
    mine[0] += seconds_on(CLOCK_PROCESS_CPUTIME_ID);
    shmem_double_sum_reduce(SHMEM_TEAM_WORLD, all, mine, 2);
    if (me == 0)
        printf("%.3f s for %.3f s of computing: %.2f times\n", all[0], all[1], all[0] / all[1]);
    shmem_finalize();
    return 0;
}
