// PE 0 does one thing in each region, and prints for how many nanoseconds by its own clock.
#include <shmemx.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum { PHASE_NS = 80000000, COPY_BYTES = 4096 };

static long word, flag;
static char *block, source[COPY_BYTES];

static long now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1000000000 + time.tv_nsec;
}

static void compute(void) { usleep(1000); }
static void get(void) { shmem_long_g(&word, 1); }
static void atomic(void) { shmem_long_atomic_fetch_inc(&word, 1); }

static void put_and_quiet(void) {
    shmem_long_p(&word, 1, 1);
    shmem_quiet();
}

static void wait_for_sleeper(void) { shmem_barrier_all(); }

static void phase(const char *name, void (*step)(void), long at_least) {
    shmemx_region_begin(name);
    long begin = now();
    do {
        for (int i = 0; i < (at_least ? 20 : 1); i++) step();
    } while (now() - begin < at_least);
    long end = now();
    shmemx_region_end();
    printf("%s %ld\n", name, end - begin);
}

static void copy(void) { shmem_putmem(block, source, COPY_BYTES, 0); }

int main(int argc, char **argv) {
    shmem_init();
    block = shmem_malloc(COPY_BYTES);
    if (argc > 1) {
        for (long i = strtol(argv[1], NULL, 10); i > 0; i--) copy();
    } else if (shmem_my_pe() == 0) {
        phase("compute", compute, PHASE_NS);
        phase("get", get, PHASE_NS);
        phase("atomic", atomic, PHASE_NS);
        phase("quiet", put_and_quiet, PHASE_NS);
        shmem_long_atomic_set(&flag, 1, 1);
        phase("wait", wait_for_sleeper, 0);
    } else {
        shmem_long_wait_until(&flag, SHMEM_CMP_EQ, 1);
        usleep(PHASE_NS / 1000);
        shmem_barrier_all();
    }
    shmem_finalize();
    return 0;
}
