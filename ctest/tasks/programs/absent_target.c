/* PE 1 stays out of MPI, and so serves nothing, until PE 0 makes the file argv[1]. PE 0 has one
 * worker, and makes the file only once its tasks have all begun calls that wait for PE 1. */
#include "common.h"

#include <unistd.h>

enum { CALLS = 6, BIG = 1 << 16 };
static long word = 5, counter, block[BIG], locks[2];
static uint64_t arrived;
static atomic_long begun;

static void call(void *argument) {
    static long source[BIG];
    long which = as_number(argument);
    begun++;
    if (which == 0) EXPECT_EQ(shmem_g(&word, 1), 5);
    if (which == 1) EXPECT_EQ(shmem_atomic_fetch_inc(&counter, 1), 0);
    if (which == 2) shmem_put(block, source, BIG / 2, 1);
    if (which == 2) shmem_quiet();
    if (which == 3) shmem_put_signal(block + BIG / 2, source, 8, &arrived, 1, SHMEM_SIGNAL_SET, 1);
    if (which >= 4) shmem_set_lock(&locks[which - 4]); /* PE 1 holds the home of one */
    if (which >= 4) shmem_clear_lock(&locks[which - 4]);
}

int main(int argc, char **argv) {
    EXPECT_EQ(argc, 2);
    start();
    shmem_barrier_all();
    if (me == 0) {
        nap_ms(50);
        for (long i = 0; i < CALLS; i++) shmem_task_nbi(call, as_pointer(i));
        yield_until(&begun, CALLS);
        FILE *file = fopen(argv[1], "w");
        EXPECT(file && fclose(file) == 0);
    }
    while (access(argv[1], F_OK) != 0) nap_ms(1);
    shmem_finalize();
    return 0;
}
