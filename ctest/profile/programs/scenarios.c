// Short runs for the profiler's tests. The first argument picks one.
#include "expect.h"

#include <shmem.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

static long word, flag;
static const char *argument;

static void put_right(int count) {
    for (int i = 0; i < count; i++) shmem_long_p(&word, 1, (shmem_my_pe() + 1) % shmem_n_pes());
}

static void puts_only(void) {
    shmem_init();
    put_right(100);
    EXPECT_EQ(chdir("/"), 0);
    shmem_finalize();
}

// PE 0 is late once for each kind of waiting, while PE 1 waits.
static void late(void) {
    enum { DELAY_US = 60000 };
    static long lock, sum;
    shmem_init();
    int is_late = shmem_my_pe() == 0;
    if (is_late) shmem_set_lock(&lock);
    if (is_late) usleep(DELAY_US);
    shmem_barrier_all();
    if (is_late) {
        usleep(DELAY_US);
        shmem_clear_lock(&lock);
        usleep(DELAY_US);
        shmem_long_atomic_set(&flag, 1, 1);
        usleep(DELAY_US);
    } else {
        shmem_set_lock(&lock);
        shmem_clear_lock(&lock);
        while (!shmem_long_test(&flag, SHMEM_CMP_EQ, 1)) continue;
    }
    shmem_long_sum_reduce(SHMEM_TEAM_WORLD, &sum, &word, 1);
    shmem_finalize();
}

static void nested_and_repeated(void) {
    for (int round = 0; round < 2; round++) {
        shmem_init();
        shmem_init();
        put_right(1);
        shmem_finalize();
        put_right(10);
        shmem_finalize();
    }
}

static void old_start(void) {
    start_pes(0);
    put_right(3);
}

static void no_finalize(void) {
    shmem_init();
    put_right(3);
}

// A second argument names a PE that is outside the library at the end.
static void exit_from(int pe) {
    shmem_init();
    put_right(5);
    static long ready;
    for (int other = 0; other < shmem_n_pes(); other++) shmem_long_atomic_inc(&ready, other);
    shmem_quiet();
    if (argument && shmem_my_pe() == strtol(argument, NULL, 10)) sleep(100);
    shmem_long_wait_until(&ready, SHMEM_CMP_EQ, shmem_n_pes());
    if (pe < 0 || shmem_my_pe() == pe) shmem_global_exit(7);
    shmem_long_wait_until(&flag, SHMEM_CMP_EQ, 1);
}

static void one_exits(void) { exit_from(1); }
static void all_exit(void) { exit_from(-1); }

// For a heap of 1 MiB.
static void whole_heap(void) {
    shmem_init();
    EXPECT(shmem_malloc((size_t)1 << 20));
    put_right(1);
    shmem_finalize();
}

static void show_loader_settings(void) {
    EXPECT_EQ(system("echo \"[${LD_PRELOAD-unset}] [${LD_LIBRARY_PATH-unset}]\""), 0);
    puts_only();
}

// A shared library's globals are not symmetric.
static void heap_only(void) {
    shmem_init();
    shmem_free(shmem_malloc(8));
    shmem_finalize();
}

static void speak(void) {
    shmem_init();
    puts("past init");
    fflush(stdout);
    shmem_finalize();
}

static void small_files(void) {
    shmem_init();
    put_right(100);
    signal(SIGXFSZ, SIG_IGN);
    EXPECT_EQ(setrlimit(RLIMIT_FSIZE, &(struct rlimit){10000, 10000}), 0);
    shmem_finalize();
}

static void bad_pe(void) {
    shmem_init();
    shmem_long_p(&word, 1, shmem_n_pes()); // the line of the bad call
    shmem_finalize();
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*run)(void);
    } scenarios[] = {
        {"puts", puts_only},
        {"late", late},
        {"nested", nested_and_repeated},
        {"start_pes", old_start},
        {"no-finalize", no_finalize},
        {"heap-only", heap_only},
        {"speak", speak},
        {"small-files", small_files},
        {"one-exits", one_exits},
        {"all-exit", all_exit},
        {"whole-heap", whole_heap},
        {"loader", show_loader_settings},
        {"bad-pe", bad_pe},
    };
    EXPECT(argc > 1);
    if (argc > 2) argument = argv[2];
    for (size_t i = 0; i < sizeof scenarios / sizeof *scenarios; i++) {
        if (strcmp(argv[1], scenarios[i].name) != 0) continue;
        scenarios[i].run();
        return 0;
    }
    return 2;
}
