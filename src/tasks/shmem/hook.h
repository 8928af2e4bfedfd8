/* The hook on liboriel: every OpenSHMEM call and every wait passes it. */
#ifndef ORIEL_TASKS_SHMEM_HOOK_H
#define ORIEL_TASKS_SHMEM_HOOK_H

#include "tasks/scheduler/workers.h"

/* Every routine refers to this, which makes a static link take in the hook's constructor too. */
struct oriel_fiber *oriel_tasks_enter_slowly(struct oriel_site site);

/* oriel_task_fiber for a public routine: ends the job unless the library is initialized. */
static inline struct oriel_fiber *oriel_tasks_enter(struct oriel_site site) {
    struct oriel_fiber *fiber = oriel_task_fiber();
    return fiber ? fiber : oriel_tasks_enter_slowly(site);
}

#endif
