/* Stacks for tasks and handlers. Only liboriel_tasks holds the code that maps them. */
#ifndef ORIEL_PLATFORM_STACK_GUARD_H
#define ORIEL_PLATFORM_STACK_GUARD_H

#include "platform/platform.h"

#include <sys/resource.h>

/* `ulimit -s` in bytes, and 1 GiB if it is unlimited. */
static inline size_t oriel_main_stack_limit(void) {
    struct rlimit limit;
    getrlimit(RLIMIT_STACK, &limit);
    return limit.rlim_cur == RLIM_INFINITY ? 1 << 30 : limit.rlim_cur;
}

/* Maps a stack with `guard_bytes` below it that hold no other data. `others` is the number of
 * stacks in use. Returns the range to unmap, which ends with the stack, or a NULL base with errno
 * set. */
struct oriel_range oriel_map_guarded_stack(size_t guard_bytes, size_t stack_bytes, size_t others);

#endif
