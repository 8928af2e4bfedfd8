// A private context is used by a thread that did not create it.
// says: SHMEM_CTX_PRIVATE
#define THREAD_LEVEL SHMEM_THREAD_MULTIPLE
#include "corpus.h"

static int value;

static void *send(void *context) {
    shmem_ctx_int_p(context, &value, 1, 1 - me); // <-
    return NULL;
}

static void run(void) {
    shmem_ctx_t context = new_context(fixed ? SHMEM_CTX_SERIALIZED : SHMEM_CTX_PRIVATE);
    pthread_join(start_thread(send, context), NULL);
    shmem_ctx_destroy(context);
}
