/* Usage: activity LEVEL. Asks for a thread level from 0 (single) to 3 (multiple), communicates, and
 * prints what MPI saw of PE 0 as JSON. */
#include "expect.h"
#include "watcher.h"

#include <shmem.h>
#include <unistd.h>

static int index_of(int level, const int *levels) {
    int index = 0;
    while (index < 4 && levels[index] != level) index++;
    return index;
}

static void communicate(void) {
    static long global, sum;
    long *word = shmem_calloc(1, sizeof *word);
    int right = (shmem_my_pe() + 1) % shmem_n_pes();
    shmem_long_p(word, 1, right);
    shmem_long_atomic_inc(&global, right);
    shmem_barrier_all();
    shmem_long_sum_reduce(SHMEM_TEAM_WORLD, &sum, word, 1);
    EXPECT(sum == shmem_n_pes() && shmem_long_g(&global, right) == 1);
    shmem_free(word);
}

int main(int argc, char **argv) {
    static const int shmem_levels[] = {SHMEM_THREAD_SINGLE, SHMEM_THREAD_FUNNELED,
                                       SHMEM_THREAD_SERIALIZED, SHMEM_THREAD_MULTIPLE};
    static const int mpi_levels[] = {MPI_THREAD_SINGLE, MPI_THREAD_FUNNELED, MPI_THREAD_SERIALIZED,
                                     MPI_THREAD_MULTIPLE};
    int provided = -1, queried = -2;
    EXPECT_EQ(argc, 2);
    EXPECT_EQ(shmem_init_thread(shmem_levels[atoi(argv[1])], &provided), 0);
    shmem_query_thread(&queried);
    EXPECT_EQ(queried, provided);

    watch.sends = 0;
    communicate();
    int sends = watch.sends, pe = shmem_my_pe();
    bool rma = windows_with(PUT) | windows_with(GET) | windows_with(FETCH_AND_OP);
    int polls = watch.polls_by_other_threads;
    usleep(100000); /* as if computing */
    bool polled = watch.polls_by_other_threads > polls;
    shmem_finalize();

    polls = watch.polls_by_other_threads;
    usleep(10000);
    EXPECT_EQ(watch.polls_by_other_threads, polls);
    if (pe == 0)
        printf("{\"provided\": %d, \"asked_of_mpi\": %d, \"windows\": %d, \"rma\": %d, "
               "\"messages\": %d, \"polled\": %d}\n",
               index_of(provided, shmem_levels), index_of(watch.requested_level, mpi_levels),
               watch.window_count, rma, sends > 0, polled);
    return 0;
}
