/* The one wait loop: spin, then yield, then sleep. Nothing wakes a waiter, because a plain store
 * from another PE must end a wait too. */
#ifndef ORIEL_BASE_WAIT_H
#define ORIEL_BASE_WAIT_H

#include "base/clock.h"
#include "base/errors.h"
#include "base/hooks.h"
#include "base/job.h"
#include "platform/platform.h"

/* Says whether the wait is over. It may run on another thread, and not again once it is true. */
typedef bool oriel_ready_fn(void *state);

struct oriel_wait {
    const struct oriel_call *call;
    oriel_ready_fn *ready;
    void *state;
    bool polls_mpi;        /* `ready` polls MPI itself */
    bool serving;          /* other PEs have sent requests during this wait */
    uint16_t idle_workers; /* other threads that look busy, but only wait along with this one */
    unsigned rounds;
    uint64_t began_ns;      /* 0 for the first rounds */
    uint64_t idle_since_ns; /* 0 while spinning */
};

enum { ORIEL_POLLS_A_CHECK = 64, ORIEL_ALL_MEMBERS = -1 };

/* Part of the state of a collective's wait: the member that it is waiting for. */
struct oriel_member_wait {
    const struct oriel_call *call;
    const struct oriel_group *group;
    int rank; /* or ORIEL_ALL_MEMBERS */
    uint16_t polls, looks;
    uint64_t looked_ns;
};

/* `ready` returns this in place of false. Now and then it checks that the awaited member has not
 * exited. That must happen in `ready`, the only part of a wait that runs while a task is
 * suspended. */
static inline bool oriel_member_not_ready(struct oriel_member_wait *wait) {
    if (++wait->polls % ORIEL_POLLS_A_CHECK == 0) oriel_fatal_handlers.check_awaited_members(wait);
    return false;
}

/* One round of the wait loop. Returns true if the wait is over, so that `ready` must not be called
 * again. */
bool oriel_wait_pause(struct oriel_wait *wait);
void oriel_wait_resume(struct oriel_wait *wait);

/* Call it when a test routine has failed. It makes progress, and yields the core if PEs outnumber
 * cores. */
void oriel_wait_polled(const struct oriel_call *call);

/* For a waiter that is about to sleep: reacts to a global exit, and says for how long. */
uint64_t oriel_wait_prepare_sleep(uint64_t idle_ns);

/* Spins for about a microsecond with no call into the wait loop, unless MPI must be polled, the
 * core is needed by others or a hook is attached. Says whether the wait is over. */
static inline __attribute__((always_inline)) bool oriel_wait_briefly(oriel_ready_fn *ready,
                                                                     void *state) {
    enum { BRIEF_ROUNDS = 32 };
    if (ready(state)) return true;
    if (oriel_job.polls_mpi || oriel_job.crowded || oriel_hooked) return false;
    for (int round = 0; round < BRIEF_ROUNDS; round++) {
        oriel_cpu_relax();
        if (ready(state)) return true;
    }
    return false;
}

static inline __attribute__((always_inline)) void
oriel_wait_loop(const struct oriel_call *call, oriel_ready_fn *ready, void *state, bool polls_mpi) {
    if (oriel_wait_briefly(ready, state)) return;
    struct oriel_wait wait = {.call = call, .ready = ready, .state = state, .polls_mpi = polls_mpi};
    while (!oriel_wait_pause(&wait) && !ready(state)) continue;
    oriel_wait_resume(&wait);
}

static inline __attribute__((always_inline)) void
oriel_wait_for(const struct oriel_call *call, oriel_ready_fn *ready, void *state) {
    oriel_wait_loop(call, ready, state, false);
}

/* For a `ready` that tests an MPI request. */
static inline __attribute__((always_inline)) void
oriel_wait_for_mpi(const struct oriel_call *call, oriel_ready_fn *ready, void *state) {
    oriel_wait_loop(call, ready, state, true);
}

#endif
