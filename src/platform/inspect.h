/* What the checker asks the system about this process. The portable answers are "unknown". */
#ifndef ORIEL_PLATFORM_INSPECT_H
#define ORIEL_PLATFORM_INSPECT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* An instruction, as the file that holds it and its address there. */
struct oriel_code {
    const char *module; /* empty if unknown */
    uintptr_t offset;
};

struct oriel_code oriel_inspect_code(const void *address);

struct oriel_variable {
    const char *start;
    size_t bytes;
    const char *name; /* lasts as long as the process */
};

/* The executable's globals and statics, in any order. The caller frees the array. */
struct oriel_variable *oriel_inspect_variables(size_t *count);

/* Whether the executable or a library of the user's calls a function that `matches` accepts. */
bool oriel_inspect_imports(bool (*matches)(const char *name));

struct oriel_thread {
    long id;
    enum {
        ORIEL_THREAD_BUSY,    /* runs, or may wake by itself */
        ORIEL_THREAD_PARKED,  /* sleeps until another thread wakes it */
        ORIEL_THREAD_POLLING, /* sleeps on file descriptors */
    } state;
    uint64_t wakings;
};

long oriel_inspect_thread_id(void);

/* This process's threads, or NULL if the system does not tell. The caller frees the array. */
struct oriel_thread *oriel_inspect_threads(size_t *count);

/* Leaves the calling thread, which only watches the others, out of that list. Up to four can be. */
void oriel_inspect_hide_thread(bool hidden);

/* The end of the calling thread's stack, or NULL. */
const char *oriel_inspect_stack_top(void);

#endif
