/* The call stacks of other threads, for a process that is about to end: it takes over SIGURG. */
#ifndef ORIEL_PLATFORM_THREAD_STACKS_H
#define ORIEL_PLATFORM_THREAD_STACKS_H

#include <stdbool.h>
#include <stddef.h>

enum { ORIEL_THREAD_STACK_DEPTH = 96 };

struct oriel_thread_stack {
    bool is_main;
    size_t depth;                                           /* 0 if the thread has not answered */
    const void *return_addresses[ORIEL_THREAD_STACK_DEPTH]; /* innermost first */
};

/* Call it once. Each thread runs `afterwards` in its signal handler. Returns NULL if the system
 * does not tell; the array is never freed. */
const struct oriel_thread_stack *oriel_thread_stacks(void (*afterwards)(void), size_t *count);

/* The exported function that holds a return address, or NULL. */
const char *oriel_exported_function_at(const void *return_address);

#endif
