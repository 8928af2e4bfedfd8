/* Asks the interpreter for its stacks, and returns them as the frames of symbols/python_frames.h.
 * The frames of shmem4py and of Python's standard library are left out. */
#ifndef ORIEL_TOOLS_COMMON_PYTHON_STACKS_H
#define ORIEL_TOOLS_COMMON_PYTHON_STACKS_H

#include "tools/common/symbols/call_stack.h"

#include <pthread.h>

/* For a call that this thread is making through shmem4py, the line of Python that makes it. Any
 * other `caller` is returned as it is. It takes the GIL: see oriel_python_run. */
const void *oriel_python_caller(const void *caller);

/* This thread's line of Python, or NULL. */
const void *oriel_python_own_stack(void);

/* For a job that is ending: notes the line of each Python thread. That needs the GIL, so it must
 * come before the threads are stopped. */
void oriel_python_threads_note(void);

/* The line that was noted, or NULL. */
const void *oriel_python_thread_stack(pthread_t thread);

/* As oriel_stack_of, but `python`, unless NULL, takes the place of the interpreter's own frames. */
oriel_stack_id oriel_stack_through_python(const void *const *addresses, size_t count,
                                          const void *python);

#endif
