/* Usage: life_cycle CASE [STATUS]. The ways that a job starts and ends. */
#include "expect.h"

#include <pthread.h>
#include <shmem.h>
#include <string.h>
#include <unistd.h>

static int status;

static void *query(void *state) {
    shmem_query_initialized(state);
    return NULL;
}

static void expect_initialized(int expected) {
    int here = -1, there = -1;
    pthread_t thread;
    query(&here);
    EXPECT_EQ(pthread_create(&thread, NULL, query, &there), 0);
    pthread_join(thread, NULL);
    EXPECT(!here == !expected && there == here);
}

static void communicate(long *on_heap) {
    static long global, round;
    int right = (shmem_my_pe() + 1) % shmem_n_pes();
    shmem_long_p(on_heap, ++round, right);
    shmem_long_atomic_inc(&global, right);
    shmem_barrier_all();
    EXPECT(*on_heap == round && global == round);
    shmem_barrier_all();
}

/* Run with a heap of 1 MiB: each life takes it all, and leaves its freeing to the library. */
static void nest_and_repeat(void) {
    static long completed, one = 1;
    int level = -1, inner_level = -1;
    for (int life = 0; life < 2; life++) {
        expect_initialized(0);
        EXPECT_EQ(shmem_init_thread(SHMEM_THREAD_SERIALIZED, &level), 0);
        int right = (shmem_my_pe() + 1) % shmem_n_pes();
        long *block = shmem_malloc(1 << 20);
        shmem_team_t team;
        shmem_ctx_t ctx;
        EXPECT(block && level >= SHMEM_THREAD_SERIALIZED);
        EXPECT_EQ(shmem_team_split_strided(SHMEM_TEAM_WORLD, 0, 1, shmem_n_pes(), NULL, 0, &team),
                  0);
        EXPECT_EQ(shmem_team_create_ctx(team, 0, &ctx), 0);

        shmem_init();
        EXPECT_EQ(shmem_init_thread(SHMEM_THREAD_SINGLE, &inner_level), 0);
        EXPECT_EQ(inner_level, level);
        shmem_finalize();
        communicate(block);
        if (shmem_my_pe() == 0) usleep(20000);
        shmem_long_put_nbi(&completed, &one, 1, right);
        shmem_finalize(); /* an inner one is a barrier, and frees nothing */
        EXPECT_EQ(completed, 1);
        expect_initialized(1);
        communicate(block);
        EXPECT_EQ(shmem_team_sync(team), 0);

        shmem_ctx_long_p(ctx, &completed, 0, right);
        shmem_finalize(); /* the last one completes what is left */
        EXPECT_EQ(completed, 0);
    }
    expect_initialized(0);
}

static void without_finalize(void) {
    static long word;
    start_pes(0);
    start_pes(5);
    communicate(shmalloc(sizeof(long)));
    if (_my_pe() != 0) return;
    usleep(100000); /* the others have left main, and must still be there */
    shmem_long_p(&word, 9, _num_pes() - 1);
    shmem_quiet();
    EXPECT_EQ(shmem_long_g(&word, _num_pes() - 1), 9);
}

/* PE 1 ends the job while the others are in a barrier, in a wait, computing, and in finalize. */
static void global_exit(void) {
    static long never;
    shmem_init();
    printf("unflushed %d;", shmem_my_pe());
    shmem_barrier_all();
    if (shmem_my_pe() == 1 % shmem_n_pes()) {
        usleep(50000);
        shmem_global_exit(status);
    }
    if (shmem_my_pe() == 0) shmem_barrier_all();
    if (shmem_my_pe() == 2) shmem_long_wait_until(&never, SHMEM_CMP_NE, 0);
    if (shmem_my_pe() == 3) sleep(100);
    shmem_finalize();
    EXPECT(!"the end of the job");
}

static void all_exit(void) {
    start_pes(0);
    shmem_global_exit(status + shmem_my_pe());
}

static void return_status(void) {
    shmem_init();
    int pe = shmem_my_pe();
    shmem_finalize();
    if (pe == 0) exit(status);
}

static void finalize_in_exit_handler(void) {
    EXPECT_EQ(atexit(shmem_finalize), 0);
    shmem_init();
    communicate(shmem_malloc(sizeof(long)));
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*run)(void);
    } cases[] = {
        {"nest_and_repeat", nest_and_repeat},
        {"without_finalize", without_finalize},
        {"global_exit", global_exit},
        {"all_exit", all_exit},
        {"return_status", return_status},
        {"finalize_in_exit_handler", finalize_in_exit_handler},
    };
    status = argc > 2 ? atoi(argv[2]) : 0;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        if (strcmp(argv[1], cases[i].name) != 0) continue;
        cases[i].run();
        return 0;
    }
    return 2;
}
