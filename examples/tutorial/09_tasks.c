// Lesson 9. Tasks are small pieces of work that a PE's cores share out, and that may communicate.
// They are an extension, AsyncSHMEM: see docs/tasks.md.
#include <shmem_async.h>
#include <stdio.h>

enum { COUNT = 100 };

static long cubes[COUNT];
static int arrived;

static void send_cube(int i, void *right) {
    shmem_long_p(&cubes[i], (long)i * i * i, *(int *)right);
}

static void report(void *unused) {
    (void)unused;
    long sum = 0;
    for (int i = 0; i < COUNT; i++) sum += cubes[i];
    printf("PE %d received cubes that add up to %ld\n", shmem_my_pe(), sum);
}

int main(void) {
    shmem_init();
    int right = (shmem_my_pe() + 1) % shmem_n_pes();

    // This task starts when the word changes. Until then it holds up no core.
    shmem_task_nbi_when(report, NULL, &arrived, SHMEM_CMP_EQ, 1);

    shmem_task_scope_begin();
    shmem_parallel_for_nbi(send_cube, &right, 0, COUNT);
    shmem_task_scope_end(); // waits for the tasks made since the scope began
    shmem_fence();          // covers their puts
    shmem_int_atomic_set(&arrived, 1, right);

    shmem_finalize(); // waits for all tasks
    return 0;
}
