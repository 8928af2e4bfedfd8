/* Tasks make every kind of OpenSHMEM call. */
#include "common.h"

enum { TASKS = 24, WORDS = 512 };
static int previous_pe;
static long *blocks; /* WORDS for each task */

static long word_of(int pe, long task, int round) { return (pe * 1000 + task) * 10 + round; }

static void fill(long *words, long value) {
    for (int i = 0; i < WORDS; i++) words[i] = value;
}

static void expect_block(const long *words, long value) {
    for (int i = 0; i < WORDS; i++) EXPECT_EQ(words[i], value);
}

/* Each task waits for its twin on the PE before, which may be the last to start there. */
static void transfer(void *argument) {
    static uint64_t signals[TASKS];
    long task = as_number(argument), words[WORDS], *block = blocks + task * WORDS;
    fill(words, word_of(me, task, 1));
    shmem_put_signal(block, words, WORDS, &signals[task], 1, SHMEM_SIGNAL_SET, next_pe);
    shmem_signal_wait_until(&signals[task], SHMEM_CMP_EQ, 1);
    expect_block(block, word_of(previous_pe, task, 1));

    shmem_ctx_t context;
    EXPECT_EQ(shmem_ctx_create(SHMEM_CTX_PRIVATE, &context), 0);
    shmem_quiet();
    fill(words, 0);
    shmem_get_nbi(context, words, block, WORDS, next_pe);
    shmemx_task_yield();
    shmem_ctx_quiet(context);
    shmem_ctx_destroy(context);
    expect_block(words, word_of(me, task, 1));
    EXPECT_EQ(shmem_g(block, next_pe), word_of(me, task, 1));
}

static long sources[TASKS][WORDS], fetched[TASKS][WORDS], flags[TASKS];

static void put_and_get(void *argument) {
    long task = as_number(argument);
    fill(sources[task], word_of(me, task, 2));
    shmem_put_nbi(blocks + task * WORDS, sources[task], WORDS, next_pe);
    shmem_get_nbi(fetched[task], blocks + (TASKS + task) * WORDS, WORDS, next_pe);
}

/* The child runs on another worker than the fence or quiet that must cover it. */
static void order_after_join(void *argument) {
    long task = as_number(argument);
    shmem_task_scope_begin();
    shmemx_task_nbi_at(put_and_get, argument, (shmemx_my_worker() + 1) % shmemx_n_workers());
    shmem_task_scope_end();
    if (task % 3 == 0) shmem_fence();
    if (task % 3 == 1) shmem_quiet();
    if (task % 3 == 2) shmem_pe_quiet(&next_pe, 1);
    if (task % 3) expect_block(fetched[task], next_pe);
    shmem_atomic_set(&flags[task], 1, next_pe);
    while (!shmem_test(&flags[task], SHMEM_CMP_EQ, 1)) continue;
    expect_block(blocks + task * WORDS, word_of(previous_pe, task, 2));
}

static void barrier_completes_every_workers_calls(void) {
    memset(fetched, -1, sizeof fetched);
    memset(blocks, 0, sizeof sources);
    shmem_barrier_all();
    for (int task = 0; task < TASKS; task++)
        shmemx_task_nbi_at(put_and_get, as_pointer(task), task % shmemx_n_workers());
    shmem_barrier_all();
    for (long task = 0; task < TASKS; task++) {
        expect_block(fetched[task], next_pe);
        expect_block(blocks + task * WORDS, word_of(previous_pe, task, 2));
    }
}

static long locks[2], guarded[2];

static void add_under_lock(void *argument) {
    long task = as_number(argument), which = task % 2;
    if (task % 8 < 2)
        while (shmem_test_lock(&locks[which])) continue;
    else
        shmem_set_lock(&locks[which]);
    long value = shmem_g(&guarded[which], 0);
    shmemx_task_yield();
    shmem_p(&guarded[which], value + 1, 0);
    shmem_clear_lock(&locks[which]);
}

static atomic_long waiting, through;

static void pass_through(void *lock) {
    waiting++;
    shmem_set_lock(lock);
    through++;
    shmem_clear_lock(lock);
}

static void a_held_lock_holds_up_no_other(void) {
    shmem_set_lock(&locks[0]);
    shmem_task_nbi(pass_through, &locks[0]);
    yield_until(&waiting, 1);
    shmem_task_scope_begin();
    shmem_task_nbi(pass_through, &locks[1]);
    shmem_task_scope_end();
    EXPECT_EQ(through, 1);
    shmem_clear_lock(&locks[0]);
    shmem_barrier_all();
    EXPECT_EQ(through, 2);
}

static shmem_team_t teams[3];

static void split_and_allocate(void *unused) {
    (void)unused;
    for (int i = 0; i < 3; i++)
        EXPECT_EQ(shmem_team_split_strided(SHMEM_TEAM_WORLD, 0, 1, pes, NULL, 0, &teams[i]), 0);
    blocks = shmem_malloc(2 * sizeof sources);
    for (int task = 0; task < TASKS; task++) fill(blocks + (TASKS + task) * WORDS, me);
}

/* The PEs start these in different orders, so a collective that kept its worker would hang. */
static void reduce(void *argument) {
    static long parts[3], sums[3];
    long i = (as_number(argument) + me) % 3;
    parts[i] = i + me;
    shmem_team_sync(teams[i]);
    shmem_sum_reduce(teams[i], &sums[i], &parts[i], 1);
    EXPECT_EQ(sums[i], i * pes + pes * (pes - 1) / 2);
    shmem_team_destroy(teams[i]);
}

static long total;
static atomic_long in_flight;

static void count_atomically(void *unused) {
    (void)unused;
    EXPECT(++in_flight < 1000);
    shmem_atomic_fetch_inc(&total, me);
    in_flight--;
}

int main(void) {
    start();
    previous_pe = (me + pes - 1) % pes;
    run_tasks(split_and_allocate, 1);
    run_tasks(reduce, 3);
    run_tasks(transfer, TASKS);
    shmem_barrier_all();
    run_tasks(order_after_join, TASKS);
    shmem_barrier_all();
    barrier_completes_every_workers_calls();

    run_tasks(add_under_lock, TASKS);
    shmem_barrier_all();
    for (int i = 0; i < 2; i++) EXPECT_EQ(shmem_g(&guarded[i], 0), pes * TASKS / 2);
    a_held_lock_holds_up_no_other();

    /* The other workers must not take up a stack for each call that worker 0 has yet to make. */
    for (int i = 0; i < 2000; i++) shmem_task_nbi(count_atomically, NULL);
    nap_ms(20);
    shmem_barrier_all();
    EXPECT_EQ(total, 2000);
    shmem_finalize();
    return 0;
}
