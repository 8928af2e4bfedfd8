/* Uses the library as freely as the thread level in argv[1] allows. */
#include "crew.h"

enum { THREADS = 3, ROUNDS = 20 };

static int level, add_id;
static long *counter, copies[THREADS];
static atomic_long handled, computed;
static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
static shmem_ctx_t common;

static void add(const void *payload, size_t bytes, int pe, void *state) {
    (void)payload, (void)bytes, (void)state;
    shmem_long_atomic_inc(counter, pe);
    shmem_quiet();
    handled++;
}

static void communicate(int thread) {
    for (long round = 1; round <= ROUNDS; round++) {
        if (level == SHMEM_THREAD_SERIALIZED) pthread_mutex_lock(&turn);
        shmem_ctx_long_p(common, &copies[thread], round, next);
        shmem_ctx_long_atomic_inc(common, counter, next);
        shmem_ctx_quiet(common);
        EXPECT_EQ(shmem_long_g(&copies[thread], next), round);
        shmemx_am_send(add_id, NULL, 0, next);
        if (level == SHMEM_THREAD_SERIALIZED) pthread_mutex_unlock(&turn);
    }
}

static void compute(int thread) { computed += thread; }

int main(int argc, char **argv) {
    EXPECT_EQ(argc, 2);
    level = atoi(argv[1]);
    start_pe(level);
    int reported;
    shmem_query_thread(&reported);
    EXPECT(reported >= level);
    counter = shmem_calloc(1, sizeof *counter);
    common = new_context(level == SHMEM_THREAD_MULTIPLE ? 0 : SHMEM_CTX_SERIALIZED);
    add_id = shmemx_am_register(add, NULL);

    struct worker bystander = {0};
    if (level == SHMEM_THREAD_FUNNELED) start_worker(&bystander, compute, 1);
    if (level >= SHMEM_THREAD_SERIALIZED)
        run_crew(THREADS, communicate);
    else
        for (int thread = 0; thread < THREADS; thread++) communicate(thread);
    if (level == SHMEM_THREAD_FUNNELED) join_worker(&bystander);

    shmemx_am_quiet();
    shmem_barrier_all();
    EXPECT_EQ(handled, THREADS * ROUNDS);
    EXPECT_EQ(shmem_long_atomic_fetch(counter, me), 2 * THREADS * ROUNDS);
    shmem_finalize();
    return 0;
}
