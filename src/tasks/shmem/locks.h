/* The tasks of one PE queue here for each SHMEM lock, so only the first of them polls for it. */
#ifndef ORIEL_TASKS_SHMEM_LOCKS_H
#define ORIEL_TASKS_SHMEM_LOCKS_H

#include "tasks/fibers/fiber.h"

/* Waits for the caller's turn at the lock. */
void oriel_lock_queue_enter(struct oriel_fiber *fiber, const long *lock);
bool oriel_lock_queue_try(const long *lock);

/* Gives the turn to the next task. Does nothing if the lock has no queue. */
void oriel_lock_queue_leave(const long *lock);

#endif
