// Tasks that are suspended inside a call, and then work that a barrier joins.
#include "expect.h"

#include <shmemx.h>
#include <unistd.h>

enum { WAITERS = 50, WORK_US = 100000 };

static int go, woken;

static void waiter(void *unused) {
    (void)unused;
    shmem_int_atomic_inc(&go, shmem_my_pe());
    shmem_int_wait_until(&go, SHMEM_CMP_EQ, WAITERS);
    shmem_int_atomic_inc(&woken, shmem_my_pe());
}

static void work(void *unused) {
    (void)unused;
    usleep(WORK_US);
}

int main(void) {
    shmem_init();
    shmemx_task_scope_begin();
    for (int i = 0; i < WAITERS; i++) shmemx_task_nbi(waiter, NULL);
    shmemx_task_scope_end();
    shmemx_task_nbi(work, NULL);
    shmem_barrier_all();
    EXPECT_EQ(woken, WAITERS);
    shmem_finalize();
    return 0;
}
