// A slow habit for each rule of advice. A second argument asks for its mended twin.
#include "expect.h"

#include <shmemx.h>
#include <string.h>
#include <unistd.h>

enum { COUNT = 400 };

static long words[COUNT], got[COUNT], locks[8];
static int me, next, mended;

static void blocking_gets(void) {
    for (int i = 0; i < COUNT; i++)
        if (mended)
            shmem_long_get_nbi(&got[i], &words[i], 1, next);
        else
            got[i] = shmem_long_g(&words[i], next); // blocking-gets
    shmem_quiet();
}

static void quiet_per_put(void) {
    for (int i = 0; i < COUNT; i++) {
        shmem_long_p(&words[i], i, next);
        if (!mended) shmem_quiet(); // quiet-per-put
    }
    shmem_quiet();
}

// The twin's PEs wait just as long in all, but take turns at being late.
static void late_pe(void) {
    for (int round = 0; round < 9; round++) {
        if (me == (mended ? round % shmem_n_pes() : 1)) usleep(40000);
        shmem_barrier_all(); // late-pe
    }
}

static void hot_lock(void) {
    long *lock = &locks[mended ? me : 0];
    for (int i = 0; i < 200; i++) {
        shmem_set_lock(lock); // hot-lock
        usleep(300);
        shmem_clear_lock(lock);
    }
}

static void hot_word(void) {
    for (int i = 0; i < COUNT; i++)
        if (mended)
            shmem_long_atomic_fetch_inc_nbi(&got[i], words, next);
        else
            shmem_long_atomic_fetch_inc(words, 0); // hot-word
    shmem_quiet();
}

// Claims places at the tail of the next PE's queue.
static void blocking_atomics(void) {
    for (int i = 0; i < COUNT; i++)
        if (mended)
            shmem_long_atomic_fetch_add_nbi(&got[i], words, 1, next);
        else
            got[i] = shmem_long_atomic_fetch_add(words, 1, next); // blocking-atomics
    shmem_quiet();
}

// Claims buckets of a hash table, and completes each before the next.
static void claims(void) {
    for (int i = 0; i < COUNT; i++) {
        shmem_long_atomic_compare_swap(&words[i], 0, 1, next); // claims
        shmem_fence();
    }
}

// For three PEs, of which two share a host. A setting mends it.
static void cpu_atomics(void) {
    for (int i = 0; me < 2 && i < COUNT; i++)
        shmem_long_atomic_fetch_inc(&words[i], 1 - me); // cpu-atomics
}

// These gets cannot overlap.
static void polling(void) {
    for (int i = 0; i < COUNT; i++) EXPECT_EQ(shmem_long_g(words, next), 0);
}

static void atomic_polling(void) {
    for (int i = 0; i < COUNT; i++) {
        EXPECT_EQ(shmem_long_atomic_fetch(words, next), 0);
        shmem_fence();
    }
}

static void one_delay(void) {
    for (int round = 0; round < 6; round++) {
        if (me == 1 && round == 3) usleep(500000);
        shmem_barrier_all();
    }
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*run)(void);
    } habits[] = {
        {"blocking-gets", blocking_gets},
        {"quiet-per-put", quiet_per_put},
        {"late-pe", late_pe},
        {"hot-lock", hot_lock},
        {"hot-word", hot_word},
        {"cpu-atomics", cpu_atomics},
        {"blocking-atomics", blocking_atomics},
        {"claims", claims},
        {"polling", polling},
        {"atomic-polling", atomic_polling},
        {"one-delay", one_delay},
    };
    shmem_init();
    me = shmem_my_pe();
    next = (me + 1) % shmem_n_pes();
    mended = argc > 2;
    size_t i = 0;
    while (strcmp(argv[1], habits[i].name) != 0) EXPECT(++i < sizeof habits / sizeof *habits);
    // Long enough for advice on any machine. The collective habits take longer than this at once.
    double end = shmemx_wtime() + 0.05;
    do habits[i].run();
    while (shmemx_wtime() < end);
    shmem_finalize();
    return 0;
}
