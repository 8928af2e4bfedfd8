/* PE 1 exits without shmem_finalize, while PE 0 has a task that waits for it. With an argument, a
 * thread of PE 0's ends that wait, later than a verdict would. */
#include "common.h"

#include <pthread.h>
#include <unistd.h>

static long flag;

static void await_flag(void *unused) {
    (void)unused;
    shmem_long_wait_until(&flag, SHMEM_CMP_EQ, 1);
}

static void *set_late(void *unused) {
    sleep(4);
    shmem_long_atomic_set(&flag, 1, me);
    return unused;
}

int main(int argc, char **argv) {
    (void)argv;
    int level;
    shmem_init_thread(SHMEM_THREAD_MULTIPLE, &level);
    me = shmem_my_pe();
    if (me == 1) return 0;
    pthread_t thread;
    if (argc > 1) EXPECT_EQ(pthread_create(&thread, NULL, set_late, NULL), 0);
    run_tasks(await_flag, 1);
    if (argc > 1) pthread_join(thread, NULL);
    return 0;
}
