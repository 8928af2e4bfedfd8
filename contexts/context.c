#include "contexts/context.h"

struct oriel_handles oriel_contexts = {.mutex = PTHREAD_MUTEX_INITIALIZER};
struct oriel_context oriel_default_context;

shmem_ctx_t oriel_context_handle(const struct oriel_context *context) {
    return context ? (shmem_ctx_t)context->entry.handle : SHMEM_CTX_INVALID;
}
