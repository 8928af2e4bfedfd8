/* Guarded stacks, and the message for one that overflows. */
#ifndef ORIEL_TASKS_FIBERS_STACKS_H
#define ORIEL_TASKS_FIBERS_STACKS_H

#include "platform/platform.h"
#include "tasks/tasks.h"

struct oriel_stack {
    char *bottom; /* the lowest usable address */
    size_t size;
    struct oriel_range mapping;
};

/* For the frames of Oriel and MPI, of which MPICH's alone can pass 128 KiB. */
enum { ORIEL_STACK_RESERVE = 256 << 10 };

/* The room that each task is sure to have: ORIEL_TASK_STACK, in whole pages. */
size_t oriel_task_stack_bytes(void);

/* Has the reserve and room for two tasks, so that a join can run its tasks on top of itself. */
struct oriel_stack oriel_stack_map(void);
void oriel_stack_unmap(struct oriel_stack stack);

/* From the first stack until the stop, a signal handler reports faults in the guards. It passes
 * other faults on to the handler that was there before. The function gives the bottom of the
 * calling thread's guarded stack, or NULL. */
void oriel_stacks_start(const char *(*running_stack_bottom)(void));
void oriel_stacks_stop(void);

/* The handler needs a stack of its own on each worker. */
void oriel_signal_stack_install(void);
void oriel_signal_stack_remove(void);

#endif
