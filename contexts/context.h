/* Context objects: their group, their window, and what they have yet to complete. */
#ifndef ORIEL_CONTEXTS_CONTEXT_H
#define ORIEL_CONTEXTS_CONTEXT_H

#include "base/call.h"
#include "base/group.h"
#include "base/handles.h"
#include "contexts/targets.h"
#include "mpi-backend/messages.h"

#include <pthread.h>
#include <shmem.h>

/* A context uses up to three windows. */
enum oriel_lane { ORIEL_LANE_OWN, ORIEL_LANE_HEAP_ATOMICS, ORIEL_LANE_GLOBALS, ORIEL_LANES };

/* Counters, not a flag: a thread that finds another's flush under way must not return early. */
struct oriel_pending {
    _Atomic uint64_t issued, completed;
    atomic_int last_pe;
    uint64_t traced; /* the operations that `tracer` follows, or 0 if there is none */
    struct oriel_request tracer;
    char traced_byte;
    struct oriel_targets targets;
};

struct oriel_context {
    struct oriel_entry entry;
    struct oriel_pe_set members; /* the group's, kept here for the fast path */
    struct oriel_group *group;
    long options;
    pthread_t creator;
    int window;
    atomic_bool batching; /* inside a SHMEM_CTX_SESSION_BATCH session */
    struct oriel_pending lanes[ORIEL_LANES];
    atomic_int parcels; /* in flight */
    struct oriel_batch *_Atomic batch;
};

extern __attribute__((visibility("hidden"))) struct oriel_handles oriel_contexts;
extern __attribute__((visibility("hidden"))) struct oriel_context oriel_default_context;

/* Whether the program has ever made a context. */
extern atomic_bool oriel_contexts_made;

/* NULL unless the handle names a live context. */
static inline struct oriel_context *oriel_context_find(shmem_ctx_t handle) {
    if (handle == SHMEM_CTX_DEFAULT) return &oriel_default_context;
    return oriel_handles_find(&oriel_contexts, sizeof(struct oriel_context), (uintptr_t)handle);
}

shmem_ctx_t oriel_context_handle(const struct oriel_context *context);

#endif
