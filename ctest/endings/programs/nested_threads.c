/* Usage: nested_threads nested|restarted. A later init asks for more threads than the first. If it
 * gets them, two threads reduce over one active set, each with a pSync of its own. */
#include "expect.h"

#include <pthread.h>
#include <shmem.h>
#include <string.h>

enum { ROUNDS = 200 };

static struct {
    long sync[SHMEM_REDUCE_SYNC_SIZE], work[SHMEM_REDUCE_MIN_WRKDATA_SIZE], in, out;
} space[2][2];

static void *reduce(void *thread) {
    long first = *(long *)thread * ROUNDS;
    for (long value = first; value < first + ROUNDS; value++) {
        __typeof__(&space[0][0]) own = &space[value / ROUNDS][value % 2];
        own->in = value;
        shmem_long_sum_to_all(&own->out, &own->in, 1, 0, 0, shmem_n_pes(), own->work, own->sync);
        EXPECT_EQ(own->out, value * shmem_n_pes());
    }
    return NULL;
}

int main(int argc, char **argv) {
    EXPECT_EQ(argc, 2);
    int level, nested = !strcmp(argv[1], "nested");
    shmem_init();
    reduce(&(long){0});
    if (!nested) shmem_finalize();
    shmem_init_thread(SHMEM_THREAD_MULTIPLE, &level);
    if (level == SHMEM_THREAD_MULTIPLE) {
        pthread_t thread;
        long second = 1;
        EXPECT_EQ(pthread_create(&thread, NULL, reduce, &second), 0);
        reduce(&(long){0});
        pthread_join(thread, NULL);
        puts("granted");
    }
    if (nested) shmem_finalize();
    shmem_finalize();
    return 0;
}
