/* Every kind of variable in the executable is symmetric, and stays an ordinary variable. */
#include "expect.h"

#include <pthread.h>
#include <shmem.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* An RDMA adapter pins all globals, touched or not, so a huge one must fit the host there. */
#ifndef PINNED
#define PINNED 0
#endif

enum { HUGE_BYTES = PINNED ? 1 << 25 : 1 << 30, COUNTERS = 64, PAGE = 4096 };

long initialized = 11, uninitialized;
static long early;
static char huge[HUGE_BYTES];
static const long read_only[3] = {5, 6, 7};
static const struct {
    const void *pointer; /* which puts it in RELRO in a position-independent program */
    long value;
} relocated = {&initialized, 42};

static struct { _Alignas(PAGE) volatile long count; } counters[COUNTERS];
static atomic_bool counting, stop;
static int me, npes, left, right;

/* Writes to many pages of globals all through start-up, which must lose none of it. */
static void *count(void *rounds) {
    while (!atomic_load(&stop)) {
        for (int i = 0; i < COUNTERS; i++) counters[i].count = counters[i].count + 1;
        ++*(long *)rounds;
        atomic_store(&counting, 1);
        if (*(long *)rounds % 64 == 0) usleep(1);
    }
    return NULL;
}

static void start_beside_a_thread(void) {
    long rounds = 0;
    pthread_t thread;
    EXPECT_EQ(pthread_create(&thread, NULL, count, &rounds), 0);
    while (!atomic_load(&counting)) usleep(100);
    shmem_init();
    atomic_store(&stop, 1);
    pthread_join(thread, NULL);
    for (int i = 0; i < COUNTERS; i++) EXPECT_EQ(counters[i].count, rounds);
}

static void variables_are_symmetric(void) {
    static long in_function;
    long *words[] = {&initialized, &uninitialized, &in_function, &early};
    const long before[] = {11, 0, 0, 13};
    for (int i = 0; i < 4; i++) {
        EXPECT_EQ(shmem_long_g(words[i], right), before[i]);
        shmem_long_p(words[i], 100 * i + me, right);
    }
    EXPECT_EQ(shmem_char_g(&huge[HUGE_BYTES / 2], right), 3);
    shmem_char_p(&huge[HUGE_BYTES - 1], 4, right);
    shmem_barrier_all();
    for (int i = 0; i < 4; i++) EXPECT_EQ(*words[i], 100 * i + left);
    EXPECT_EQ(huge[HUGE_BYTES - 1], 4);
}

static void constants_are_sources(void) {
    static long sums[3], copy;
    long got[3] = {0};
    const void *pointer = NULL;
    shmem_long_get(got, read_only, 3, right);
    EXPECT(memcmp(got, read_only, sizeof got) == 0);
    shmem_long_iget(got, read_only, 1, 2, 2, right);
    EXPECT_EQ(got[1], 7);
    EXPECT_EQ(shmem_long_atomic_fetch(&read_only[1], right), 6);
    EXPECT_EQ(shmem_long_g(&relocated.value, right), 42);
    shmem_getmem(&pointer, &relocated.pointer, sizeof pointer, me);
    EXPECT_EQ(pointer, &initialized);
    EXPECT_EQ(shmem_long_sum_reduce(SHMEM_TEAM_WORLD, sums, read_only, 3), 0);
    EXPECT_EQ(shmem_long_broadcast(SHMEM_TEAM_WORLD, &copy, &relocated.value, 1, npes - 1), 0);
    EXPECT(sums[2] == 7 * npes && copy == 42);
}

static void untouched_pages_cost_nothing(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    EXPECT(usage.ru_maxrss * 1024 < HUGE_BYTES / 2);
}

/* The child sees the globals as they were at the fork, and its stores stay its own. */
static void fork_copies(void) {
    int go[2], status = -1;
    char byte = 0;
    initialized = uninitialized = 1;
    EXPECT_EQ(pipe(go), 0);
    pid_t child = fork();
    if (child == 0) {
        int intact = read(go[0], &byte, 1) == 1 && *(volatile long *)&initialized == 1 &&
                     huge[HUGE_BYTES - 1] == 4;
        *(volatile long *)&uninitialized = 3;
        *(volatile char *)&huge[PAGE * 5] = 3;
        _exit(!intact);
    }
    *(volatile long *)&initialized = 2;
    EXPECT_EQ(write(go[1], &byte, 1), 1);
    EXPECT_EQ(waitpid(child, &status, 0), child);
    EXPECT_EQ(status, 0);
    EXPECT(*(volatile long *)&uninitialized == 1 && huge[PAGE * 5] == 0);
    EXPECT_EQ(system("exit 0"), 0);
    shmem_barrier_all();
    EXPECT_EQ(shmem_long_g(&initialized, right), 2);
}

int main(void) {
    /* The PEs' address spaces differ, by more than randomization makes them. */
    size_t extra = (size_t)(1 + getpid() % 7) << 20;
    EXPECT(mmap(NULL, extra, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) !=
           MAP_FAILED);
    early = 13;
    huge[HUGE_BYTES / 2] = 3;
    start_beside_a_thread();
    me = shmem_my_pe();
    npes = shmem_n_pes();
    left = (me + npes - 1) % npes;
    right = (me + 1) % npes;
    variables_are_symmetric();
    constants_are_sources();
    fork_copies();
    if (!PINNED) untouched_pages_cost_nothing();
    shmem_finalize();
    EXPECT(early == 300 + left && huge[HUGE_BYTES - 1] == 4);
    return 0;
}
