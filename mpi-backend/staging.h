/* Buffers that hold small operands until MPI is done with them, so the caller need not wait.
 * Each thread has its own, so staging takes no lock, and a context costs no buffer. */
#ifndef ORIEL_MPI_BACKEND_STAGING_H
#define ORIEL_MPI_BACKEND_STAGING_H

#include <stddef.h>

enum { ORIEL_MAX_STAGED = 4096 };

/* Room for one operation on `window`, which the caller must start before it stages another. An
 * operation that needs no room asks for 0 bytes: a long stream then slows to the network's pace. */
void *oriel_stage(int window, size_t bytes);

/* For shutdown, once all windows are flushed. */
void oriel_staging_reset(void);

#endif
