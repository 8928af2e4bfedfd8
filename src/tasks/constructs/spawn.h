/* Making tasks that start later, or from a queue. */
#ifndef ORIEL_TASKS_CONSTRUCTS_SPAWN_H
#define ORIEL_TASKS_CONSTRUCTS_SPAWN_H

#include "tasks/shmem/hook.h"

struct oriel_deferred_task {
    struct oriel_runnable runnable;
    shmemx_task_fn *body;
    void *data;
    void (*prepare)(void *task); /* runs just before the body; may be NULL */
    struct oriel_fork *fork;     /* for the race detector */
};

/* Checks the call, and counts a task in the caller's innermost scope. Callers with no fiber get the
 * top-level one. Returns zeroed `bytes` that start with an oriel_deferred_task, for the caller to
 * queue. They are freed when the task starts. */
void *oriel_defer_task(struct oriel_site site, shmemx_task_fn *body, void *data, size_t bytes)
    __attribute__((returns_nonnull));

#endif
