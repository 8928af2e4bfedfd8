/* Direct communication: on the MPI path each worker has a context that stands in for the default
 * one, which worker 0 keeps. Whatever orders or completes the default context does so to all of
 * them, so it does not matter where a task, or one that it joined, ran before. */
#ifndef ORIEL_TASKS_SHMEM_WORKER_CONTEXTS_H
#define ORIEL_TASKS_SHMEM_WORKER_CONTEXTS_H

#include "tasks/scheduler/workers.h"

void oriel_worker_context_create(struct oriel_worker *worker);

/* Adapts a call that is about to be passed on. May suspend. */
void oriel_worker_contexts_apply(struct oriel_call *call);

#endif
