/* Inside a SHMEM_CTX_SESSION_BATCH session, gathers small puts and non-fetching atomics by target
 * and sends them as parcels. */
#ifndef ORIEL_CONTEXTS_BATCH_H
#define ORIEL_CONTEXTS_BATCH_H

#include "contexts/context.h"

/* Both return false for an operation that is not to be batched. */
bool oriel_batch_put(const struct oriel_transfer *transfer);
bool oriel_batch_atomic(const struct oriel_atomic *atomic);

/* Sends what the context has gathered. */
void oriel_batch_send(const struct oriel_call *call, struct oriel_context *context);

/* Sends what has waited too long, so that data arrives without a quiet. */
bool oriel_batch_poll(void);

/* Keeps the context's empty buffers for another. */
void oriel_batch_release(struct oriel_context *context);
void oriel_batch_stop(void);

#endif
