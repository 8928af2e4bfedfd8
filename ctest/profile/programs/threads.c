// Waves of threads, each of which makes PUTS puts of one long to the next PE.
#include "expect.h"

#include <pthread.h>
#include <shmem.h>

enum { WAVES = 2, THREADS = 3, PUTS = 500, ATOMICS = 100 };

static long slots[WAVES * THREADS], counter;

static void *work(void *slot) {
    int right = (shmem_my_pe() + 1) % shmem_n_pes();
    for (int i = 0; i < PUTS; i++) shmem_long_p(slot, 1, right);
    for (int i = 0; i < ATOMICS; i++) shmem_long_atomic_inc(&counter, right);
    return NULL;
}

int main(void) {
    int provided;
    EXPECT_EQ(shmem_init_thread(SHMEM_THREAD_MULTIPLE, &provided), 0);
    for (int wave = 0; wave < WAVES; wave++) {
        pthread_t threads[THREADS];
        for (int i = 0; i < THREADS; i++)
            EXPECT_EQ(pthread_create(&threads[i], NULL, work, &slots[wave * THREADS + i]), 0);
        for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
    }
    shmem_barrier_all();
    EXPECT_EQ(counter, WAVES * THREADS * ATOMICS);
    shmem_finalize();
    return 0;
}
