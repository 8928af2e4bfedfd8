/* The profiler: a tool whose shmem_* wrappers time their pshmem_* twins. Where the wrappers cannot
 * get ahead of liboriel, it records the calls that its hook sees instead. At the end each PE's
 * profile goes to PE 0, which writes the summary, the trace and the report.
 *
 * Invariants. Every call is counted, even when the trace is full or the call is not timed. Times
 * are clock ticks while the program runs, and nanoseconds in a PE's profile. Older files are
 * replaced only by whole ones.
 *
 * Threads. Wrappers run on any thread, and count in that thread's own counters. One thread at a
 * time gathers and writes: the one that finalizes, or the first to hear of a global exit.
 *
 * Each file calls only those after it: session; gather, waiting; output, calls; counters,
 * run; the others. */
#ifndef ORIEL_TOOLS_PROFILE_PROFILE_H
#define ORIEL_TOOLS_PROFILE_PROFILE_H

#include "tools/common/runtime.h"
#include "tools/common/symbols/lines.h"

#include <shmem.h>

#define PROFILE_SITE ((struct oriel_site){.routine = "ORIEL_PROFILE"})

/* realloc, which ends the job if there is no memory. */
void *resized(void *block, size_t bytes);

/* Most programs make one call at a time, and are spared locks and atomic updates. */
static inline bool calls_overlap(void) {
    return oriel_runtime.job->thread_level == SHMEM_THREAD_MULTIPLE ||
           oriel_runtime.job->calls_concurrently;
}

#endif
