/* What every part of the task library shares: its link to the core, and the unit of work. */
#ifndef ORIEL_TASKS_LIBRARY_H
#define ORIEL_TASKS_LIBRARY_H

#include "runtime/services.h"

#include <shmemx.h>

#define ORIEL_TASK_SITE ((struct oriel_site){__func__, __builtin_return_address(0)})

/* For faults that belong to no one call. */
#define ORIEL_RUNTIME_SITE ((struct oriel_site){.routine = "tasks"})

enum { ORIEL_TASK_CACHE_LINE = 64 };

extern const struct oriel_services *oriel_core;

struct oriel_task {
    shmemx_task_fn *body;
    void *data;
    struct oriel_scope *scope;
};

/* An entry of a queue: a suspended fiber, or else a task that has not begun. */
struct oriel_runnable {
    struct oriel_runnable *next;
    struct oriel_worker *home; /* the only worker that may run it, or NULL */
    struct oriel_fiber *fiber;
    struct oriel_task task;
};

#endif
