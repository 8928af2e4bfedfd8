/* What a wrapper does around its pshmem call: span_begin before it, and one span_end after it. */
#ifndef ORIEL_TOOLS_PROFILE_RECORD_CALLS_H
#define ORIEL_TOOLS_PROFILE_RECORD_CALLS_H

#include "base/call.h"
#include "tools/profile/record/kinds.h"

#include <pshmem.h>

/* It lives on the caller's stack, because a task may leave its thread inside the call. */
struct span {
    enum routine routine;
    struct counters *counters; /* NULL if the call is not recorded */
    uint64_t number;           /* among the calls that began on that thread */
    const void *caller;
    struct site *site; /* in those counters */
    size_t bytes;
    enum oriel_route route;
    uint32_t weight;     /* how many calls this one's time stands for; 0 if it is not timed */
    uint64_t begin, end; /* `end` is 0 unless the profiler's hook has read the clock */
};

/* The PEs of a collective: a team, an active set, or the runtime's own list. */
struct members {
    shmem_team_t team;
    int start, log_stride, size;
    const struct oriel_pe_set *set;
};

/* Who receives this PE's data in a collective. Any other value is a broadcast's root. */
enum { TO_ALL = -1, TO_LATER = -2 };

void spans_start(void);

void span_begin(struct span *span, enum routine routine, const void *caller, size_t bytes);
/* For a call that has come through no wrapper, as all from Python do. */
void span_begin_unwrapped(struct span *span, enum routine routine, const struct oriel_call *call,
                          size_t bytes);
void span_end(const struct span *span);
void span_end_transfer(const struct span *span, shmem_ctx_t ctx, int pe, const void *remote);
void span_end_lock(const struct span *span, const void *lock);
void span_end_collective(const struct span *span, struct members members, int flow, size_t bytes);

/* The runtime takes the wrapper that this thread has just entered for the caller. This puts the
 * program in its place, so that errors and the checker name the right line. */
void span_correct_site(struct oriel_site *site);

/* Ties a call that the runtime has submitted to the wrapper that this thread has just entered, and
 * notes its route. Returns false if there is no such wrapper. A call that is never submitted has
 * taken the fast path, and so went by loads and stores. */
bool span_submit(struct oriel_call *call);

/* The span of the call that this thread has submitted last. Only the first to ask gets it. */
struct span *span_take_submitted(void);

#define CALLER __builtin_return_address(0)

#endif
