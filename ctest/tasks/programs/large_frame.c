/* large_frame BLOCKED KIB: a task writes to the far end of a KIB-sized array, as code without stack
 * probes does. BLOCKED tasks got their stacks before it, and some more after it, and each checks
 * its own data at the end. */
#include "common.h"

enum { LATER_TASKS = 24, WRITTEN_BYTES = 4096 };

static atomic_long blocked;
static shmemx_promise_t gate;
static long earlier_tasks, frame_bytes;

static void hold_data(void *unused) {
    (void)unused;
    volatile char data[512];
    for (size_t i = 0; i < sizeof data; i++) data[i] = 7;
    blocked++;
    shmemx_future_wait(shmemx_promise_future(gate));
    for (size_t i = 0; i < sizeof data; i++) EXPECT_EQ(data[i], 7);
}

static void block_more(long count) {
    long goal = blocked + count;
    for (long i = 0; i < count; i++) shmem_task_nbi(hold_data, NULL);
    yield_until(&blocked, goal);
}

__attribute__((noinline)) static void use_frame(void) {
    volatile char frame[frame_bytes];
    for (int i = 0; i < WRITTEN_BYTES; i++) frame[i] = 1;
    EXPECT_EQ(frame[0], 1);
}

static void among_neighbours(void *unused) {
    (void)unused;
    block_more(LATER_TASKS);
    use_frame();
    shmemx_promise_satisfy(gate, NULL);
}

int main(int argc, char **argv) {
    EXPECT_EQ(argc, 3);
    earlier_tasks = atol(argv[1]);
    frame_bytes = atol(argv[2]) << 10;
    use_frame();
    start();
    gate = shmemx_promise_create();
    block_more(earlier_tasks);
    shmem_task_nbi(among_neighbours, NULL);
    shmem_finalize();
    shmemx_promise_destroy(gate);
    return 0;
}
