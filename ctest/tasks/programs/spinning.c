/* On the only worker, a task spins on a signal that another task has yet to send. */
#include "common.h"

static uint64_t signals[2];

static void signal_then_spin(void *number) {
    shmem_signal_set(&signals[as_number(number)], 1, me);
    while (!shmem_signal_fetch(&signals[1 - as_number(number)])) continue;
}

int main(void) {
    start();
    run_tasks(signal_then_spin, 2);
    EXPECT_EQ(signals[0] + signals[1], 2);
    shmem_finalize();
    return 0;
}
