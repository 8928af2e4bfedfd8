/* Operations on the MPI path. */
#ifndef ORIEL_CONTEXTS_REMOTE_H
#define ORIEL_CONTEXTS_REMOTE_H

#include "contexts/context.h"
#include "mpi-backend/messages.h"

/* A transfer that carries a signal is complete at the target on return. */
void oriel_remote_transfer(const struct oriel_transfer *transfer);
void oriel_remote_atomic(const struct oriel_atomic *atomic);

/* Completes the context's operations on one PE, or on ORIEL_ANY_PE. */
void oriel_remote_quiet(const struct oriel_call *call, struct oriel_context *context, int pe);

#endif
