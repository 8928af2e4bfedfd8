/* Short-lived threads put and exit, while another thread keeps completing puts of its own. */
#include "expect.h"

#include <pthread.h>
#include <shmem.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <string.h>

enum { THREADS = 6, BYTES = 1 << 16 };

static char source[BYTES], *blocks;
static atomic_bool done;

static void *put_once(void *block) {
    shmem_putmem(block, source, BYTES, 1);
    shmem_quiet();
    return NULL;
}

static void *keep_putting(void *block) {
    do put_once(block);
    while (!done);
    return NULL;
}

int main(void) {
    int provided;
    shmem_init_thread(SHMEM_THREAD_MULTIPLE, &provided);
    blocks = shmem_calloc(THREADS, BYTES);
    memset(source, 1, BYTES);
    if (shmem_my_pe() == 0) {
        pthread_t busy, brief;
        pthread_create(&busy, NULL, keep_putting, blocks);
        for (size_t i = 1; i < THREADS; i++) {
            pthread_create(&brief, NULL, put_once, blocks + i * BYTES);
            pthread_join(brief, NULL);
        }
        done = true;
        pthread_join(busy, NULL);
    }
    shmem_barrier_all();
    if (shmem_my_pe() == 1) EXPECT(!memchr(blocks, 0, (size_t)THREADS * BYTES));
    shmem_finalize();
}
