/* Needs the task library: each PE's tasks count themselves on PE 0. */
#include <shmem_async.h>
#include <stdio.h>

static int count;

static void count_task(void *unused) {
    (void)unused;
    shmem_int_atomic_inc(&count, 0);
}

int main(void) {
    shmem_init();
    shmem_task_scope_begin();
    for (int task = 0; task < 50; task++) shmem_task_nbi(count_task, NULL);
    shmem_task_scope_end();
    shmem_barrier_all();
    if (shmem_my_pe() == 0) printf("%d tasks ran\n", count);
    shmem_finalize();
    return 0;
}
