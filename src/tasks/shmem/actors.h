/* Tells the race detector how tasks are ordered. Each task is an actor with a clock of its own. */
#ifndef ORIEL_TASKS_SHMEM_ACTORS_H
#define ORIEL_TASKS_SHMEM_ACTORS_H

#include "base/thread_hooks.h"
#include "tasks/fibers/fiber.h"

/* NULL unless the program is instrumented and checked. */
extern const struct oriel_thread_hooks *oriel_race_hooks;

static inline bool oriel_tasks_are_checked(void) { return __builtin_expect(!!oriel_race_hooks, 0); }

static inline void oriel_happens_before(const void *object) {
    if (oriel_tasks_are_checked()) oriel_race_hooks->release(object);
}

static inline void oriel_happens_after(const void *object) {
    if (oriel_tasks_are_checked()) oriel_race_hooks->acquire(object);
}

/* If tasks are checked: a task that runs this one as an actor, after all that the caller has done.
 */
struct oriel_task oriel_task_as_actor(struct oriel_task task);

/* Around the body of a checked task. */
struct oriel_actor *oriel_task_actor_begin(struct oriel_fork *fork);
void oriel_task_actor_end(struct oriel_actor *resumed);

#endif
