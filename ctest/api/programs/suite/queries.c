/* What the library says of itself, of the job, and of addresses. */
#include "suite.h"

static void identity(void) {
    int major = 0, minor = 0, level = -1;
    char name[SHMEM_MAX_NAME_LEN];
    memset(name, 'x', sizeof name);
    shmem_info_get_version(&major, &minor);
    shmem_info_get_name(name);
    shmem_query_thread(&level);
    EXPECT(major == 1 && minor == 6);
    EXPECT(major == SHMEM_MAJOR_VERSION && minor == SHMEM_MINOR_VERSION);
    EXPECT(strcmp(name, "Oriel") == 0 && strcmp(name, SHMEM_VENDOR_STRING) == 0);
    EXPECT(level >= SHMEM_THREAD_SINGLE && level <= SHMEM_THREAD_MULTIPLE);
    shmem_pcontrol(1);
    shmem_pcontrol(3, "any", 1.5, &level);
}

static void numbering(void) {
    static int visits[MAX_PES];
    EXPECT_EQ(_my_pe(), me);
    EXPECT_EQ(_num_pes(), npes);
    shmem_int_atomic_inc(&visits[me], 0);
    shmem_barrier_all();
    for (int pe = 0; me == 0 && pe < MAX_PES; pe++) EXPECT_EQ(visits[pe], pe < npes);
    for (int pe = -2; pe < npes + 2; pe++) EXPECT_EQ(shmem_pe_accessible(pe), pe >= 0 && pe < npes);
}

static void accessibility(long *on_heap, long *global) {
    static const long constant = 5;
    long on_stack = 0, *private = malloc(sizeof *private);
    *private = 0;
    EXPECT_EQ(shmem_addr_accessible(on_heap, right), 1);
    EXPECT_EQ(shmem_addr_accessible(global, right), 1);
    EXPECT_EQ(shmem_addr_accessible(&constant, right), 1);
    EXPECT_EQ(shmem_addr_accessible(&on_stack, right), 0);
    EXPECT_EQ(shmem_addr_accessible(private, right), 0);
    EXPECT_EQ(shmem_addr_accessible(NULL, right), 0);
    EXPECT_EQ(shmem_addr_accessible(stdout, right), 0); /* a shared library's variable */
    EXPECT_EQ(shmem_addr_accessible(on_heap, npes), 0);
    EXPECT_EQ(shmem_addr_accessible(on_heap, -1), 0);
    free(private);
}

static void pointers(long *words, bool promised) {
    shmem_team_t reversed = split_reversed();
    words[0] = 100 + me;
    words[1] = -1;
    shmem_barrier_all();
    EXPECT_EQ(shmem_ptr(words, me), words);
    for (int pe = 0; pe < npes; pe++) {
        long *theirs = shmem_ptr(words, pe);
        if (promised && shmem_team_translate_pe(SHMEM_TEAM_WORLD, pe, SHMEM_TEAM_SHARED) >= 0)
            EXPECT(theirs);
        EXPECT_EQ(shmem_team_ptr(reversed, words, npes - 1 - pe), theirs);
        EXPECT_EQ(shmem_team_ptr(SHMEM_TEAM_INVALID, words, pe), NULL);
        if (!theirs) continue;
        EXPECT_EQ(*theirs, 100 + pe);
        EXPECT_EQ(shmem_ptr(&words[1], pe), &theirs[1]);
    }

    /* A store through the pointer wakes nobody, and a wait must see it all the same. */
    long *theirs = shmem_ptr(&words[1], right);
    if (me == 0) dawdle();
    if (theirs)
        __atomic_store_n(theirs, me, __ATOMIC_RELEASE);
    else
        shmem_long_atomic_set(&words[1], me, right);
    shmem_long_wait_until(&words[1], SHMEM_CMP_EQ, left);
    shmem_barrier_all();
    shmem_team_destroy(reversed);
}

void check_queries(void) {
    static long global[2];
    long *on_heap = shmem_malloc(sizeof global);
    identity();
    numbering();
    accessibility(on_heap, global);
    pointers(on_heap, true);
    pointers(global, false);
    shmem_free(on_heap);
}
