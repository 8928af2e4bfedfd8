/* Parcels carry many small operations in one message, for the target to apply. MPI's own way to do
 * that, a derived datatype, is one message an element on Open MPI. They need a job that is served.
 */
#ifndef ORIEL_CONTEXTS_PARCELS_H
#define ORIEL_CONTEXTS_PARCELS_H

#include "contexts/context.h"

/* A strided put or get. */
void oriel_parcel_transfer(const struct oriel_transfer *transfer);

/* A non-blocking fetching atomic. */
void oriel_parcel_fetch(const struct oriel_atomic *atomic);

/* Sends a copy of the records. Returns false if too many parcels are in flight. */
bool oriel_parcel_try_send(struct oriel_context *context, int pe, const void *records,
                           size_t bytes);

/* How many of the context's parcels are still unanswered. */
int oriel_parcels_in_flight(struct oriel_context *context);

/* Waits until the context's parcels to that PE, or ORIEL_ANY_PE, have been applied. */
void oriel_parcels_quiet(const struct oriel_call *call, struct oriel_context *context, int pe);

/* Tells every other PE that the job is about to be ended, and waits for none. */
void oriel_parcels_announce_exit(void);

void oriel_parcels_stop(void);

#endif
