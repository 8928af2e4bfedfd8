/* Memory for a task's stack. Only liboriel_tasks holds this part of the platform. */
#ifndef ORIEL_PLATFORM_STACK_GUARD_H
#define ORIEL_PLATFORM_STACK_GUARD_H

#include <stddef.h>

/* Maps a guard, which faults on any access, and a stack above it. Returns the guard's address, for
 * munmap, or NULL with errno set. */
char *oriel_map_guarded_stack(size_t guard_bytes, size_t stack_bytes);

#endif
