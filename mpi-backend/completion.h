/* A context's operations through MPI's windows: starts them, remembers which windows have
 * unfinished ones, and flushes only those. Any thread may make any call. */
#ifndef ORIEL_MPI_BACKEND_COMPLETION_H
#define ORIEL_MPI_BACKEND_COMPLETION_H

#include "base/call.h"
#include "mpi-backend/messages.h"
#include "mpi-backend/targets.h"

/* Callers set the first two fields, and zero the rest, which is the backend's own. */
struct oriel_completion {
    int window;      /* the heap window, or one of its duplicates */
    bool serialized; /* one thread at a time uses it */

    /* One record each for that window, the window of the heap's atomics, and the globals' window.
     * They hold counters, not flags: a thread must not return early from a quiet because another
     * thread has begun to flush. */
    struct oriel_pending {
        _Atomic uint64_t issued, fenced, completed;
        atomic_int last_pe;
        struct oriel_targets targets;
        uint64_t pinged; /* `issued` when `ping` was sent, or 0 if there is no ping */
        struct oriel_request ping;
        char ping_byte;
    } pending[3];
};

/* Whether all of its operations are complete. */
static inline bool oriel_completion_is_idle(const struct oriel_completion *completion) {
    const struct oriel_pending *p = completion->pending;
    return p[0].issued <= p[0].completed && p[1].issued <= p[1].completed &&
           p[2].issued <= p[2].completed;
}

/* These start an operation. With ORIEL_BLOCKING, the caller may use its buffer again on return. For
 * a transfer, `mode` decides that, and not the transfer's own mode. */
void oriel_completion_transfer(struct oriel_completion *completion,
                               const struct oriel_transfer *transfer, enum oriel_mode mode);
void oriel_completion_atomic(struct oriel_completion *completion,
                             const struct oriel_atomic *atomic);

/* Whether the caller of this transfer would have to wait for its target. */
bool oriel_transfer_waits(const struct oriel_transfer *transfer);

/* Completes the operations on one PE, or on ORIEL_ANY_PE. */
void oriel_completion_flush(const struct oriel_call *call, struct oriel_completion *completion,
                            int pe);

/* Frees the memory of a completion that has nothing unfinished. */
void oriel_completion_release(struct oriel_completion *completion);

/* Records that the operations so far came before a fence. It waits for nothing. */
void oriel_completion_fence(struct oriel_completion *completion);

/* Whether operations from before a fence may still be on their way to the PE. */
bool oriel_completion_fenced_for(const struct oriel_completion *completion, int pe);

/* False only if none of the context's atomics on that PE is unfinished. */
bool oriel_completion_has_atomics_for(const struct oriel_completion *completion, int pe);

/* The target of a recent operation that is unfinished, or ORIEL_ANY_PE if all are complete. */
int oriel_completion_last_target(const struct oriel_completion *completion);

#endif
