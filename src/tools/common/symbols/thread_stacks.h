/* The call stacks of other threads, for a process that is about to end: it takes over SIGURG. */
#ifndef ORIEL_TOOLS_COMMON_SYMBOLS_THREAD_STACKS_H
#define ORIEL_TOOLS_COMMON_SYMBOLS_THREAD_STACKS_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

enum { ORIEL_THREAD_STACK_DEPTH = 96 };

struct oriel_thread_stack {
    pthread_t thread;
    bool is_main;
    atomic_bool is_helper; /* the caller's to set: the thread runs none of the program's code */
    size_t depth;          /* 0 if the thread has not answered */
    const void *return_addresses[ORIEL_THREAD_STACK_DEPTH]; /* innermost first */
};

/* Runs in each thread's signal handler, with that thread's element of the array. */
typedef void oriel_after_stack(const struct oriel_thread_stack *own);

/* Call it once. Returns NULL if the system does not tell; the array is never freed. */
struct oriel_thread_stack *oriel_thread_stacks(oriel_after_stack *afterwards, size_t *count);

/* The end of the calling thread's stack, or NULL. */
const char *oriel_inspect_stack_top(void);

/* The exported function that holds a return address, or NULL. */
const char *oriel_exported_function_at(const void *return_address);

#endif
