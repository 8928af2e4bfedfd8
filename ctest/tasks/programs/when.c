/* shmem_task_nbi_when for every wait type and comparison, with the store made by another PE. */
#include "common.h"

enum { COMPARISONS = 6, TYPES = 14 };
static const int comparisons[COMPARISONS] = {SHMEM_CMP_EQ, SHMEM_CMP_NE, SHMEM_CMP_GT,
                                             SHMEM_CMP_GE, SHMEM_CMP_LT, SHMEM_CMP_LE};

/* The words are compared with 5. -1 is below that if the type is signed, and above it if not. */
enum { LOW, FIVE, HIGH };
static const int before[COMPARISONS] = {LOW, FIVE, FIVE, LOW, FIVE, HIGH};
static const int after[COMPARISONS] = {FIVE, HIGH, HIGH, FIVE, LOW, FIVE};
static const int signed_values[] = {-1, 5, 6}, unsigned_values[] = {4, 5, -1};

enum step { ARM, STORE };
static atomic_long typed_starts, generic_starts, immediate_starts;

#define DEFINE_STEPS(name, type, values)                                                           \
    static void name##_step(enum step step, int i) {                                               \
        static type words[COMPARISONS];                                                            \
        if (step == STORE) {                                                                       \
            shmem_p(&words[i], (type)(values)[after[i]], next_pe);                                 \
            return;                                                                                \
        }                                                                                          \
        words[i] = (type)(values)[after[i]];                                                       \
        shmem_task_scope_begin();                                                                  \
        shmem_task_nbi_when(increment, &immediate_starts, &words[i], comparisons[i], 5);           \
        shmem_task_scope_end();                                                                    \
        words[i] = (type)(values)[before[i]];                                                      \
        shmemx_##name##_task_nbi_when(increment, &typed_starts, &words[i], comparisons[i], 5);     \
        shmem_task_nbi_when(increment, &generic_starts, &words[i], comparisons[i], 5);             \
    }

DEFINE_STEPS(short, short, signed_values)
DEFINE_STEPS(int, int, signed_values)
DEFINE_STEPS(long, long, signed_values)
DEFINE_STEPS(longlong, long long, signed_values)
DEFINE_STEPS(int32, int32_t, signed_values)
DEFINE_STEPS(int64, int64_t, signed_values)
DEFINE_STEPS(ptrdiff, ptrdiff_t, signed_values)
DEFINE_STEPS(ushort, unsigned short, unsigned_values)
DEFINE_STEPS(uint, unsigned, unsigned_values)
DEFINE_STEPS(ulong, unsigned long, unsigned_values)
DEFINE_STEPS(ulonglong, unsigned long long, unsigned_values)
DEFINE_STEPS(uint32, uint32_t, unsigned_values)
DEFINE_STEPS(uint64, uint64_t, unsigned_values)
DEFINE_STEPS(size, size_t, unsigned_values)

static void for_every_word(enum step step) {
    void (*const steps[TYPES])(enum step, int) = {
        short_step,  int_step,  long_step,  longlong_step,  int32_step,  int64_step,  ptrdiff_step,
        ushort_step, uint_step, ulong_step, ulonglong_step, uint32_step, uint64_step, size_step};
    for (int type = 0; type < TYPES; type++)
        for (int i = 0; i < COMPARISONS; i++) steps[type](step, i);
}

static void every_type_and_comparison(void) {
    for_every_word(ARM);
    EXPECT_EQ(immediate_starts, TYPES * COMPARISONS);
    for (int i = 0; i < 10; i++) shmemx_task_yield();
    EXPECT_EQ(typed_starts + generic_starts, 0);
    shmem_sync_all();
    for_every_word(STORE);
    shmem_quiet();
    shmem_barrier_all();
    EXPECT_EQ(typed_starts, TYPES * COMPARISONS);
    EXPECT_EQ(generic_starts, TYPES * COMPARISONS);
}

/* As with shmem_wait_until, the compiler only warns of the qualifier. */
static void takes_a_volatile_word(void) {
    static volatile long word = 1;
    static atomic_long started;
#pragma GCC diagnostic push
#ifdef __clang__
#pragma GCC diagnostic ignored "-Wincompatible-pointer-types-discards-qualifiers"
#else
#pragma GCC diagnostic ignored "-Wdiscarded-qualifiers"
#endif
    shmem_task_nbi_when(increment, &started, &word, SHMEM_CMP_EQ, 1);
#pragma GCC diagnostic pop
    shmem_barrier_all();
    EXPECT_EQ(started, 1);
}

static long payload;
static uint64_t arrived;
static atomic_long received;

static void receive(void *unused) {
    (void)unused;
    EXPECT_EQ(payload, 42);
    received++;
}

/* Never blocks, and never lets its worker run dry. */
static void stay_busy(void *unused) {
    (void)unused;
    while (!received) run_tasks(free, 1);
}

static void starts_while_every_worker_is_busy(void) {
    shmem_task_nbi_when(receive, NULL, &arrived, SHMEM_CMP_NE, 0);
    for (int id = 0; id < shmemx_n_workers(); id++) shmemx_task_nbi_at(stay_busy, NULL, id);
    shmem_sync_all();
    shmem_put_signal(&payload, &(long){42}, 1, &arrived, 1, SHMEM_SIGNAL_SET, next_pe);
    shmem_barrier_all();
    EXPECT_EQ(received, 1);
}

static void spawn_until_received(void *unused) {
    if (!received) shmem_task_nbi(spawn_until_received, unused);
}

static void arm_late_and_stay_busy(void *unused) {
    shmem_task_nbi_when(receive, NULL, &arrived, SHMEM_CMP_NE, 0);
    spawn_until_received(unused);
}

static void starts_ahead_of_newer_tasks_if_it_already_holds(void) {
    received = 0;
    run_tasks(arm_late_and_stay_busy, 1);
}

static void starts_while_the_main_program_computes(void) {
    static long flag;
    static atomic_long started;
    nap_ms(80); /* the other workers go to sleep for good */
    shmem_task_nbi_when(increment, &started, &flag, SHMEM_CMP_EQ, 1);
    shmem_sync_all();
    if (shmem_my_pe() == 0) {
        nap_ms(20); /* the other PEs have made their last call */
        for (int pe = 0; pe < shmem_n_pes(); pe++) shmem_atomic_set(&flag, 1, pe);
        shmem_quiet();
    }
    while (!started) nap_ms(1);
}

int main(void) {
    start();
    every_type_and_comparison();
    takes_a_volatile_word();
    starts_while_every_worker_is_busy();
    starts_ahead_of_newer_tasks_if_it_already_holds();
    if (shmemx_n_workers() > 1) starts_while_the_main_program_computes();
    shmem_finalize();
    return 0;
}
