/* Ways in which a scheduled job ends, or fails to. The argument names one. */
#include "expect.h"

#include <shmem.h>
#include <stdbool.h>
#include <string.h>
#include <time.h>

static long flag, lock;
static const char *wanted;

static bool is(const char *name) { return !strcmp(wanted, name); }

int main(int argc, char **argv) {
    EXPECT(argc > 1);
    wanted = argv[1];
    shmem_init();
    int me = shmem_my_pe();
    printf("PE %d ran\n", me);
    if (is("lock") && me == 0) shmem_set_lock(&lock); // holder
    shmem_barrier_all();

    if (is("lock") && me == 1) shmem_set_lock(&lock); // lock
    if (is("exit_first") && me == 0) return 0;
    if ((is("word") || is("exit_first")) && me == 1)
        shmem_long_wait_until(&flag, SHMEM_CMP_EQ, 7); // word
    if (is("poll") && me > 0)
        while (shmem_long_atomic_fetch(&flag, 0) != 7) continue; // poll
    clock_t start = clock();
    if (is("give_up") && me == 1)
        while (clock() - start < CLOCKS_PER_SEC) shmem_long_test(&flag, SHMEM_CMP_EQ, 7);

    if (is("no_finalize")) {
        if (me == 0) shmem_long_p(&flag, 7, 1);
        if (me == 1) shmem_long_wait_until(&flag, SHMEM_CMP_EQ, 7);
        return 0;
    }
    long *word = is("pointer") ? shmem_calloc(1, sizeof *word) : NULL;
    if (word && me == 0) *(volatile long *)shmem_ptr(word, 1) = 7;
    if (word && me == 1) shmem_long_wait_until(word, SHMEM_CMP_EQ, 7);
    if (is("global_exit") && me == 1) shmem_global_exit(5);
    shmem_barrier_all(); // barrier
    shmem_finalize();
    return 0;
}
