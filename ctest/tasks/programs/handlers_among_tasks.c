/* Handlers communicate on a worker whose suspended tasks have more calls under way than Oriel has
 * room for. */
#include "common.h"

enum { TASKS = 200, WORDS = 4 };
static long source[2 * WORDS], landed[2][2 * WORDS];
static atomic_long handled;
static int id;

static void communicate(long *dest, int pe) {
    long got[WORDS];
    shmem_iget(got, source, 1, 2, WORDS, pe);
    for (int i = 0; i < WORDS; i++) EXPECT_EQ(got[i], 100 * pe + 2 * i);
    EXPECT_EQ(shmem_g(&source[1], pe), 100 * pe + 1);
    shmem_iput(dest, got, 2, 1, WORDS, pe);
    shmem_quiet();
}

static void handle(const void *payload, size_t bytes, int pe, void *state) {
    (void)payload, (void)bytes, (void)state;
    communicate(landed[0], pe);
    handled++;
}

static void work(void *unused) {
    (void)unused;
    shmemx_am_send(id, NULL, 0, next_pe);
    communicate(landed[1], next_pe);
}

int main(void) {
    int provided;
    shmem_init_thread(SHMEM_THREAD_MULTIPLE, &provided);
    start();
    for (int i = 0; i < 2 * WORDS; i++) source[i] = 100 * me + i;
    id = shmemx_am_register(handle, NULL);
    run_tasks(work, TASKS);
    shmemx_am_quiet();
    shmem_barrier_all();
    EXPECT_EQ(handled, TASKS);
    for (int i = 0; i < 2 * WORDS; i += 2) EXPECT_EQ(landed[0][i] + landed[1][i], 2 * source[i]);
    shmem_finalize();
    shmem_finalize();
    return 0;
}
