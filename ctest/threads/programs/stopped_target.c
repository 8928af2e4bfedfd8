/* PE 2 stops its own process, so nothing that is aimed at it over a network can complete. PE 0's
 * non-blocking calls to it must return all the same, and other contexts must go on working. */
#include "crew.h"

#include <signal.h>

enum { WORDS = 4, STOPPED = 2 };

static struct { long source[WORDS], dest[WORDS], counter; } * heap;
static shmem_ctx_t stuck;
static atomic_long quieting, quieted;

static bool is_stopped(int process) {
    char name[64], state = 0;
    snprintf(name, sizeof name, "/proc/%d/stat", process);
    FILE *file = fopen(name, "r");
    EXPECT(file && fscanf(file, "%*d %*s %c", &state) == 1);
    fclose(file);
    return state == 'T';
}

static void use(shmem_ctx_t context, int pe, long value) {
    shmem_ctx_long_p(context, heap->dest, value, pe);
    shmem_ctx_quiet(context);
    long back = 0;
    shmem_ctx_long_get_nbi(context, &back, heap->dest, 1, pe);
    shmem_ctx_quiet(context);
    EXPECT_EQ(back, value);
}

static void quiet_stuck(int unused) {
    (void)unused;
    quieting++;
    shmem_ctx_quiet(stuck);
    quieted++;
}

static void work_around(int process, shmem_ctx_t other) {
    while (!is_stopped(process)) usleep(1000);
    usleep(20000); /* for its other threads */
    long got[WORDS] = {0}, fetched = -1;
    shmem_ctx_long_put_nbi(stuck, heap->dest, heap->source, WORDS, STOPPED);
    shmem_ctx_long_get_nbi(stuck, got, heap->source, WORDS, STOPPED);
    shmem_ctx_long_atomic_fetch_inc_nbi(stuck, &fetched, &heap->counter, STOPPED);
    use(other, 1, 1);

    struct worker waiter;
    start_worker(&waiter, quiet_stuck, 0);
    sleep_until(&quieting, 1);
    usleep(10000);
    use(other, 1, 2);
    EXPECT_EQ(shmem_ctx_long_atomic_fetch_inc(other, &heap->counter, 1), 1);
    EXPECT_EQ(quieted, 0);
    EXPECT_EQ(got[0], 0);
    EXPECT_EQ(fetched, -1);

    EXPECT_EQ(kill(process, SIGCONT), 0);
    join_worker(&waiter);
    EXPECT_EQ(got[WORDS - 1], 100 + STOPPED);
    EXPECT_EQ(fetched, 1);
}

int main(void) {
    static int process;
    start_pe(SHMEM_THREAD_MULTIPLE);
    heap = shmem_calloc(1, sizeof *heap);
    for (int i = 0; i < WORDS; i++) heap->source[i] = 100 + me;
    process = getpid();
    stuck = new_context(0);
    shmem_ctx_t other = new_context(SHMEM_CTX_SERIALIZED);
    shmem_barrier_all();
    int victim = shmem_int_g(&process, STOPPED);
    /* MPI may connect, and lock, at a window's first use of a target. */
    for (int pe = 1; me == 0 && pe < pes; pe++) {
        use(stuck, pe, 1);
        use(other, pe, 1);
        shmem_long_atomic_fetch_inc(&heap->counter, pe);
    }
    shmem_barrier_all();
    if (me == STOPPED) raise(SIGSTOP);
    if (me == 0) work_around(victim, other);
    shmem_barrier_all();
    if (me == STOPPED) EXPECT_EQ(heap->dest[WORDS - 1], 100);
    shmem_finalize();
    return 0;
}
