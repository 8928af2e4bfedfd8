// A second thread calls the library at the funneled level.
// says: SHMEM_THREAD_FUNNELED
#define THREAD_LEVEL SHMEM_THREAD_FUNNELED
#include "corpus.h"

static int counter;

static void *count(void *unused) {
    shmem_int_atomic_inc(&counter, 0); // <-
    return unused;
}

static void run(void) {
    if (fixed)
        count(NULL);
    else
        pthread_join(start_thread(count, NULL), NULL);
}
