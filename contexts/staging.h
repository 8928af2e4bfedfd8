/* Buffers that hold small operands until MPI is done with them, so the caller need not wait.
 * Each thread has its own, so staging takes no lock, and a context costs no buffer. */
#ifndef ORIEL_CONTEXTS_STAGING_H
#define ORIEL_CONTEXTS_STAGING_H

#include <stddef.h>

enum { ORIEL_MAX_STAGED = 4096 };

/* Room for one operation on `window`, which the caller must start before it stages another. */
void *oriel_stage(int window, size_t bytes);

/* For shutdown, once all windows are flushed. */
void oriel_staging_reset(void);

#endif
