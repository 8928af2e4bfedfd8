/* The last PE calls shmem_global_exit while two threads of every other PE stream puts to another
 * host, and so does a thread of its own. */
#include "expect.h"

#include <pthread.h>
#include <shmem.h>
#include <unistd.h>

enum { BYTES = 1 << 20 };
static char *blocks;

static void *stream(void *block) {
    static const char source[BYTES];
    for (;;) {
        shmem_putmem(block, source, BYTES, (shmem_my_pe() + shmem_n_pes() / 2) % shmem_n_pes());
        shmem_quiet();
    }
    return NULL;
}

int main(void) {
    static char buffer[BUFSIZ];
    setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
    int level;
    shmem_init_thread(SHMEM_THREAD_MULTIPLE, &level);
    blocks = shmem_malloc((size_t)2 * BYTES);
    printf("result of PE %d\n", shmem_my_pe());
    shmem_barrier_all();
    pthread_t thread;
    EXPECT_EQ(pthread_create(&thread, NULL, stream, blocks), 0);
    if (shmem_my_pe() != shmem_n_pes() - 1) stream(blocks + BYTES);
    usleep(200000);
    shmem_global_exit(7);
}
