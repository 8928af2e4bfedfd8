/* Contexts, and the choice of each operation's route: loads and stores, a window, or the channel.
 *
 * - route.c alone makes that choice, from the reach table. fast_path.h inlines the simplest case.
 * - A quiet completes one context's operations, and waits for no other's targets.
 * - Any thread may use a context that its options allow it to, and no operation takes a mutex. */
#ifndef ORIEL_CONTEXTS_CONTEXT_H
#define ORIEL_CONTEXTS_CONTEXT_H

#include "base/call.h"
#include "base/group.h"
#include "base/handles.h"
#include "contexts/streaming.h"
#include "mpi-backend/completion.h"
#include "net/bulk.h"
#include "net/stream.h"

#include <pthread.h>
#include <shmem.h>

enum {
    ORIEL_UNFINISHED = 1,         /* operations have gone through MPI since the last quiet */
    ORIEL_UNFINISHED_ON_HOST = 2, /* some of them went to a PE whose memory this one maps */
    ORIEL_COMPLETING = 4,         /* added once for each thread that is in a quiet */
};

struct oriel_context {
    struct oriel_entry entry;
    struct oriel_pe_set members; /* a copy of the group's, for the fast path */
    atomic_uint unfinished;      /* while 0, a fence or a quiet is only a memory fence */
    atomic_bool batching;        /* inside a SHMEM_CTX_SESSION_BATCH session */
    struct oriel_group *group;
    long options;
    pthread_t creator;
    struct oriel_stream stream;
    _Atomic uint64_t last_atomic_batch; /* no later batch of the stream holds an atomic */
    struct oriel_streaming streaming;
    struct oriel_bulk_owner bulk;
    struct oriel_completion completion;
};

extern __attribute__((visibility("hidden"))) struct oriel_handles oriel_contexts;
extern __attribute__((visibility("hidden"))) struct oriel_context oriel_default_context;

/* NULL unless the handle names a live context. */
static inline struct oriel_context *oriel_context_find(shmem_ctx_t handle) {
    if (handle == SHMEM_CTX_DEFAULT) return &oriel_default_context;
    return oriel_handles_find(&oriel_contexts, sizeof(struct oriel_context), (uintptr_t)handle);
}

shmem_ctx_t oriel_context_handle(const struct oriel_context *context);

#endif
