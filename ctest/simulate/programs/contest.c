/* A correct program whose output shows the order of everything: who wins each atomic and lock,
 * which word a wait finds, and how often a test fails. An argument makes PE 1 compute for that
 * many milliseconds in each round. */
#include "expect.h"

#include <shmem.h>
#include <stdlib.h>
#include <time.h>

enum { ROUNDS = 4, MOST_PES = 8 };

static long tickets, lock, last_holder, visits, flags[ROUNDS][MOST_PES], same[MOST_PES];

static void compute(long milliseconds) {
    for (clock_t end = clock() + milliseconds * (CLOCKS_PER_SEC / 1000); clock() < end;) continue;
}

static void play(int round, int me, int pes, long *sums) {
    long ticket = shmem_long_atomic_fetch_inc(&tickets, round % pes);

    shmem_set_lock(&lock);
    long before = shmem_long_g(&last_holder, 0);
    shmem_long_p(&last_holder, me, 0);
    shmem_clear_lock(&lock);

    for (int repeat = 0; repeat < 2; repeat++) shmem_long_p(&same[me], round + 1, (me + 1) % pes);
    for (int pe = 0; pe < pes; pe++) shmem_long_atomic_set(&flags[round][me], 1, pe);
    size_t found = shmem_long_wait_until_any(flags[round], pes, NULL, SHMEM_CMP_EQ, 1);

    shmem_long_atomic_inc(&visits, (me + 1) % pes);
    int failures = 0;
    while (!shmem_long_test(&visits, SHMEM_CMP_GT, round)) failures++;

    sums[0] = ticket;
    shmem_barrier_all();
    shmem_long_sum_reduce(SHMEM_TEAM_WORLD, &sums[1], &sums[0], 1);
    printf("PE %d round %d: ticket %ld, lock after %ld, word %zu, %d failed tests\n", me, round,
           ticket, before, found, failures);
}

int main(int argc, char **argv) {
    shmem_init();
    int me = shmem_my_pe(), pes = shmem_n_pes();
    EXPECT(pes <= MOST_PES);
    long *sums = shmem_malloc(2 * sizeof *sums);
    for (int round = 0; round < ROUNDS; round++) {
        if (argc > 1 && me == 1) compute(strtol(argv[1], NULL, 10));
        play(round, me, pes, sums);
    }
    shmem_finalize();
    return 0;
}
