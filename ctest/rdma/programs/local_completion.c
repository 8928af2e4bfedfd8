/* A blocking transfer is done with its buffer on return, although a small put on the same context
 * has finished sooner. One thread streams such puts, and the other checks large transfers. */
#include "expect.h"

#include <pthread.h>
#include <sched.h>
#include <shmem.h>
#include <stdatomic.h>
#include <string.h>

enum { ROUNDS = 25, BYTES = 1 << 19, HALF = BYTES / 2 };

static long *word;
static atomic_bool done;

static void *stream_small_puts(void *unused) {
    for (long value = 0; !done; value++) {
        shmem_long_p(word, value, 1);
        sched_yield();
    }
    return unused;
}

static void check_round(char *remote, char value) {
    static char sent[BYTES], fetched[BYTES];
    memset(sent, value, BYTES);
    shmem_putmem(remote, sent, BYTES, 1);
    memset(sent, 0, BYTES);
    shmem_quiet();
    shmem_ibget8(fetched, remote, HALF, HALF, HALF - 1, 2, 1); /* two blocks need a flush */
    EXPECT_EQ(fetched[BYTES - 2], value);
    EXPECT(!memchr(fetched, 0, HALF - 1) && !memchr(fetched + HALF, 0, HALF - 1));
}

int main(void) {
    int provided;
    shmem_init_thread(SHMEM_THREAD_MULTIPLE, &provided);
    word = shmem_malloc(sizeof *word);
    char *remote = shmem_malloc(BYTES);
    if (shmem_my_pe() == 0) {
        pthread_t streamer;
        pthread_create(&streamer, NULL, stream_small_puts, NULL);
        for (int round = 1; round <= ROUNDS; round++) check_round(remote, (char)round);
        done = 1;
        pthread_join(streamer, NULL);
    }
    shmem_finalize();
}
