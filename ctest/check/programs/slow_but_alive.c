/* PE 0 releases the others late, while its main thread waits for a thread that sleeps. One of them
 * holds a lock meanwhile, and another wants it. */
#include "expect.h"

#include <pthread.h>
#include <shmem.h>
#include <unistd.h>

static int flag;
static long lock;

static void *release_later(void *unused) {
    usleep(1800000);
    for (int pe = 0; pe < shmem_n_pes(); pe++) shmem_int_atomic_set(&flag, 1, pe);
    return unused;
}

int main(void) {
    int provided;
    pthread_t thread;
    shmem_init_thread(SHMEM_THREAD_MULTIPLE, &provided);
    int me = shmem_my_pe();
    if (me == 0)
        EXPECT_EQ(pthread_create(&thread, NULL, release_later, NULL), 0);
    else
        shmem_set_lock(&lock);
    shmem_int_wait_until(&flag, SHMEM_CMP_EQ, 1);
    if (me == 0)
        pthread_join(thread, NULL);
    else
        shmem_clear_lock(&lock);
    shmem_finalize();
    return 0;
}
