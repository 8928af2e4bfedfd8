/* On the MPI path with direct communication, each worker uses a context of its own in place of the
 * default one. Worker 0 keeps the real one. A call that orders or completes the default context
 * does so for all of them, so it does not matter on which worker a task ran before. */
#ifndef ORIEL_TASKS_SHMEM_WORKER_CONTEXTS_H
#define ORIEL_TASKS_SHMEM_WORKER_CONTEXTS_H

#include "tasks/scheduler/workers.h"

void oriel_worker_context_create(struct oriel_worker *worker);

/* Adapts a call that is about to be passed on. May suspend. */
void oriel_worker_contexts_apply(struct oriel_call *call);

#endif
