/* What the system tells of this process's threads. The portable answers are "unknown". */
#ifndef ORIEL_PLATFORM_INSPECT_H
#define ORIEL_PLATFORM_INSPECT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct oriel_thread {
    long id;
    enum {
        ORIEL_THREAD_BUSY,    /* runs, or may wake by itself */
        ORIEL_THREAD_PARKED,  /* sleeps until another thread wakes it */
        ORIEL_THREAD_POLLING, /* sleeps on file descriptors */
    } state;
    bool sleeps;     /* it waits for something other than a core, a disk or a debugger */
    bool runs_tasks; /* only oriel_program_threads knows that */
    uint64_t wakings;
    uint64_t blocked_signals; /* signal 1 is the lowest bit */
};

long oriel_inspect_thread_id(void);

/* This process's living threads, or NULL if the system does not tell. The caller frees the array.
 */
struct oriel_thread *oriel_inspect_threads(size_t *count);

/* Whether a debugger is attached to the thread. */
bool oriel_inspect_is_debugged(long thread);

/* Leaves the calling thread, which only watches the others, out of that list. */
void oriel_inspect_hide_thread(bool hidden);

/* Stops the threads of that list for good, wherever they are, except for the caller and for any
 * that blocks SIGURG. They may hold any lock, so only async-signal-safe calls can follow. */
void oriel_platform_freeze_other_threads(void);

#endif
