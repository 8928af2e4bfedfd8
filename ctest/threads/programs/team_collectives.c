/* Each thread runs collectives on a team of its own. PEs enter their first ones in opposite orders,
 * which hangs unless they really run at once. */
#include "crew.h"

enum { THREADS = 3, ROUNDS = 6, WORDS = 3000 };

static shmem_team_t teams[THREADS];
static struct buffers { long source[WORDS], dest[WORDS]; } * buffers;
static atomic_long entered;

static long value(int thread, int round, int pe) { return thread * 10000 + round * 100 + pe; }

static void one_round(shmem_team_t team, int thread, int round) {
    long *source = buffers[thread].source, *dest = buffers[thread].dest;
    int count = round % 2 ? WORDS : 1;
    for (int i = 0; i < WORDS; i++) source[i] = value(thread, round, me);
    shmem_team_sync(team);
    shmem_long_sum_reduce(team, dest, source, count);
    EXPECT_EQ(dest[count - 1], value(thread, round, 0) * pes + pes * (pes - 1) / 2);
    shmem_team_sync(team);
    shmem_long_broadcast(team, dest, source, count, round % pes);
    EXPECT_EQ(dest[count - 1], value(thread, round, round % pes));
    shmem_team_sync(team);
    (round % 2 ? shmem_long_alltoall : shmem_long_collect)(team, dest, source, 1);
    for (int pe = 0; pe < pes; pe++) EXPECT_EQ(dest[pe], value(thread, round, pe));
    shmem_team_sync(team);
}

static void work(int thread) {
    sleep_until(&entered, me % 2 ? thread : THREADS - 1 - thread);
    usleep(3000);
    entered++;
    for (int round = 0; round < ROUNDS; round++) {
        one_round(teams[thread], thread, round);
        shmem_team_t child;
        EXPECT_EQ(shmem_team_split_strided(teams[thread], 0, 1, pes, NULL, 0, &child), 0);
        one_round(child, thread, round + 1);
        shmem_team_destroy(child);
    }
}

int main(void) {
    start_pe(SHMEM_THREAD_MULTIPLE);
    buffers = shmem_malloc(THREADS * sizeof *buffers);
    teams[0] = SHMEM_TEAM_WORLD;
    for (int i = 1; i < THREADS; i++)
        EXPECT_EQ(shmem_team_split_strided(SHMEM_TEAM_WORLD, 0, 1, pes, NULL, 0, &teams[i]), 0);
    run_crew(THREADS, work);
    shmem_finalize();
    return 0;
}
