/* What the typed tests leave: empty sets, fairness, the untyped names, and late arrivals. */
#include "suite.h"

static void empty_sets(void) {
    shmem_long_wait_until_all(NULL, 0, NULL, SHMEM_CMP_EQ, 1);
    shmem_long_wait_until_all_vector(NULL, 0, NULL, SHMEM_CMP_EQ, NULL);
    EXPECT_EQ(shmem_long_wait_until_any(NULL, 0, NULL, SHMEM_CMP_EQ, 1), SIZE_MAX);
    EXPECT_EQ(shmem_long_wait_until_any_vector(NULL, 0, NULL, SHMEM_CMP_EQ, NULL), SIZE_MAX);
    EXPECT_EQ(shmem_long_wait_until_some(NULL, 0, NULL, NULL, SHMEM_CMP_EQ, 1), 0);
    EXPECT_EQ(shmem_long_wait_until_some_vector(NULL, 0, NULL, NULL, SHMEM_CMP_EQ, NULL), 0);
    EXPECT_EQ(shmem_long_test_all(NULL, 0, NULL, SHMEM_CMP_EQ, 1), 1);
    EXPECT_EQ(shmem_long_test_all_vector(NULL, 0, NULL, SHMEM_CMP_EQ, NULL), 1);
    EXPECT_EQ(shmem_long_test_any(NULL, 0, NULL, SHMEM_CMP_EQ, 1), SIZE_MAX);
    EXPECT_EQ(shmem_long_test_any_vector(NULL, 0, NULL, SHMEM_CMP_EQ, NULL), SIZE_MAX);
    EXPECT_EQ(shmem_long_test_some(NULL, 0, NULL, NULL, SHMEM_CMP_EQ, 1), 0);
    EXPECT_EQ(shmem_long_test_some_vector(NULL, 0, NULL, NULL, SHMEM_CMP_EQ, NULL), 0);
}

/* Calls on two arrays take turns, which would keep one shared cursor in step with them. */
static void any_reports_every_index_in_time(void) {
    static int first[4] = {1, 1, 1, 1}, second[6] = {1, 0, 1, 1, 0, 1};
    static const int status[6] = {0, 0, 0, 1, 0, 0}; /* read-only, so a write would crash */
    unsigned waited = 0, tested = 0;
    for (int call = 0; call < 400; call++) {
        waited |= 1u << shmem_int_wait_until_any(first, 4, NULL, SHMEM_CMP_EQ, 1);
        tested |= 1u << shmem_int_test_any(second, 6, status, SHMEM_CMP_EQ, 1);
    }
    EXPECT_EQ(waited, 0xf);
    EXPECT_EQ(tested, 0x25);
}

static void untyped_names(void) {
    static long words[3];
    const long high = 1L << (8 * sizeof(long) - 2);
    if (me == 0) dawdle();
    shmem_long_atomic_set(&words[0], high, right);
    shmem_wait(&words[0], 0);
    EXPECT_EQ(words[0], high);
    if (me == 0) dawdle();
    shmem_long_atomic_set(&words[1], -high, right);
    (shmem_wait_until)(&words[1], SHMEM_CMP_LT, 0);
    EXPECT_EQ(words[1], -high);
    if (me == 0) dawdle();
    shmem_long_p(&words[2], 3, right); /* older programs wait on plain puts */
    shmem_wait_until(&words[2], SHMEM_CMP_EQ, 3);
}

static void gather_arrivals(int *flags, bool one_at_a_time) {
    int status[MAX_PES] = {0};
    size_t indices[MAX_PES];
    if (me == npes / 2) dawdle();
    for (int pe = 0; pe < npes; pe++) shmem_int_atomic_set(&flags[me], me + 1, pe);
    for (int arrived = 0; arrived < npes;) {
        size_t count = 1;
        if (one_at_a_time)
            indices[0] = shmem_int_wait_until_any(flags, npes, status, SHMEM_CMP_NE, 0);
        else
            count = shmem_int_wait_until_some(flags, npes, indices, status, SHMEM_CMP_NE, 0);
        EXPECT(count > 0);
        for (size_t i = 0; i < count; i++, arrived++) {
            EXPECT(indices[i] < (size_t)npes && !status[indices[i]]);
            EXPECT_EQ(flags[indices[i]], indices[i] + 1);
            status[indices[i]] = 1;
        }
    }
}

static void all_waits_for_the_last(int *flags) {
    if (me == npes / 2) dawdle();
    for (int pe = 0; pe < npes; pe++) shmem_int_atomic_set(&flags[me], 1, pe);
    shmem_int_wait_until_all(flags, npes, NULL, SHMEM_CMP_EQ, 1);
    for (int pe = 0; pe < npes; pe++) EXPECT_EQ(flags[pe], 1);
}

void check_waits(void) {
    static int global_flags[2][MAX_PES];
    int *heap_flags = shmem_calloc(MAX_PES, sizeof *heap_flags);
    empty_sets();
    any_reports_every_index_in_time();
    untyped_names();
    gather_arrivals(global_flags[0], true);
    gather_arrivals(heap_flags, false);
    all_waits_for_the_last(global_flags[1]);
    shmem_free(heap_flags);
}
