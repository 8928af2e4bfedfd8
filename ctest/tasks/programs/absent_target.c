/* PE 0 has one worker. It stops PE 1, and lets it go on only once its own tasks have all begun
 * calls that wait for PE 1. */
#include "common.h"

#include <signal.h>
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
    if (which == 1) EXPECT(shmem_atomic_fetch_inc(&counter, 1) < 2);
    if (which == 2) shmem_put(block, source, BIG / 2, 1);
    if (which == 2) shmem_quiet();
    if (which == 3) shmem_put_signal(block + BIG / 2, source, 8, &arrived, 1, SHMEM_SIGNAL_SET, 1);
    if (which >= 4) shmem_set_lock(&locks[which - 4]); /* one lives on PE 1 */
    if (which >= 4) shmem_clear_lock(&locks[which - 4]);
}

int main(void) {
    static int process;
    process = getpid();
    start();
    shmem_barrier_all();
    if (me == 0) {
        int target = shmem_g(&process, 1);
        run_tasks(call, CALLS); /* MPI makes its connections */
        EXPECT_EQ(kill(target, SIGSTOP), 0);
        nap_ms(20);
        for (long i = 0; i < CALLS; i++) shmem_task_nbi(call, as_pointer(i));
        yield_until(&begun, 2L * CALLS);
        EXPECT_EQ(kill(target, SIGCONT), 0);
    }
    shmem_barrier_all();
    EXPECT_EQ(counter, me == 1 ? 2 : 0);
    shmem_finalize();
    return 0;
}
