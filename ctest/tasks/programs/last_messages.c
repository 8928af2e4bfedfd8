/* The last finalize finds messages on their way. Each one's handler makes a task, which counts the
 * hop at the next PE and passes the message on. */
#include "common.h"

enum { MESSAGES = 50, HOPS = 4 };
static long hops;
static atomic_int id;

static void pass_on(void *remaining) {
    long left = as_number(remaining) - 1;
    shmem_atomic_inc(&hops, next_pe);
    if (left) shmemx_am_send(id, &left, sizeof left, next_pe);
}

static void handle(const void *payload, size_t bytes, int pe, void *state) {
    (void)bytes, (void)pe, (void)state;
    shmem_task_nbi(pass_on, as_pointer(*(const long *)payload));
}

int main(void) {
    start();
    id = shmemx_am_register(handle, NULL);
    shmem_barrier_all();
    for (int i = 0; i < MESSAGES; i++) shmemx_am_send(id, &(long){HOPS}, sizeof(long), next_pe);
    shmem_finalize();
    EXPECT_EQ(hops, MESSAGES * HOPS);
    return 0;
}
