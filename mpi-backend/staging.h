/* Buffers that hold small operands until MPI is done with them, so the caller need not wait.
 * Each thread has its own, so staging takes no lock, and a context costs no buffer. */
#ifndef ORIEL_MPI_BACKEND_STAGING_H
#define ORIEL_MPI_BACKEND_STAGING_H

#include "base/call.h"

enum { ORIEL_MAX_STAGED = 4096 };

/* Room for one operation on `window`, which the caller must start before it stages another. If the
 * buffer is full, this waits for the earlier operations. An operation that needs no room asks for 0
 * bytes, so that the number of operations that MPI holds stays bounded too. */
void *oriel_stage(const struct oriel_call *call, int window, size_t bytes);

/* For shutdown, once all windows are flushed. */
void oriel_staging_reset(void);

#endif
