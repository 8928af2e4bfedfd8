/* Where tasks, the profiler and the checker attach. Without them a call pays one branch, off the
 * fast path. */
#ifndef ORIEL_BASE_HOOKS_H
#define ORIEL_BASE_HOOKS_H

#include "base/call.h"

struct oriel_wait;

/* A call passes the hooks in this order. */
enum oriel_hook_slot {
    ORIEL_HOOK_GLOBAL_EXIT,
    ORIEL_HOOK_TASKS,
    ORIEL_HOOK_PROFILE,
    ORIEL_HOOK_MESSAGES,
    ORIEL_HOOK_CHECK,
    ORIEL_HOOK_SLOTS
};

/* Any function may be NULL. */
struct oriel_hook {
    /* The module makes calls on threads of its own choice, whatever the thread level. */
    bool calls_concurrently;
    /* Before MPI starts, with the settings read: the thread level that the hook wants of MPI. */
    int (*thread_level)(void);
    /* Collective: at the end of start-up (last slot first), and after the last finalize's barrier
     * (first slot first). Both happen again if the program initializes again. */
    void (*start)(const struct oriel_call *call);
    void (*stop)(const struct oriel_call *call);
    /* Asked after `start`, and by oriel_fast_path_update: whether puts, gets, atomics, fences and
     * quiets must leave the inline fast path so that `call` sees them. */
    bool (*sees_every_call)(void);
    /* Passes the call on with oriel_call_continue, from any thread, or stands in for it. */
    void (*call)(struct oriel_call *call);
    /* Runs in each round of a wait. Returns true if it has waited until wait->ready held. */
    bool (*pause)(struct oriel_wait *wait);
    /* Runs when a wait that has paused is over. */
    void (*resume)(struct oriel_wait *wait);
    /* Runs after a test that failed, and for a task's yield: the caller is likely to be spinning.
     */
    void (*polled)(const struct oriel_call *call);
    /* Whether `pause` would switch to other work, so that blocking inside MPI is worth avoiding. */
    bool (*can_suspend)(void);
    /* For tasks only: runs a poller, whose handlers are no part of the task that happens to poll.
     */
    bool (*run_poller)(bool (*poller)(void));
    /* For messages only, and collective: completes them before `stop`. Returns whether there were
     * new ones, whose handlers may have left tasks or puts. */
    bool (*drain)(const struct oriel_call *call);
    /* The profiler's alone: this PE has announced a global exit, or has heard of one, perhaps not
     * for the first time. */
    void (*global_exit)(bool called_here);
    /* The profiler's alone: who called the wrapper that made this thread's call, or NULL. */
    const void *(*take_caller)(void);
    /* The profiler's alone: sees each call before any hook can move it to another thread. */
    void (*submitted)(const struct oriel_call *call);
    /* Whether a handler, here or elsewhere, has yet to finish for something that this PE sent. */
    bool (*work_in_flight)(void);
    /* A range leaves its segment: may end the job with a better message than the caller's. */
    void (*overrun)(struct oriel_site site, const char *argument, struct oriel_place place,
                    size_t bytes);
    /* The calling thread is one of Oriel's own, not the program's. */
    void (*adopt_thread)(bool runs_tasks);
};

/* Whether any attached hook has calls_concurrently. */
extern _Atomic bool oriel_hooks_call_concurrently;
extern __attribute__((visibility("hidden"))) _Atomic bool oriel_hooked;

/* A hook that is attached after start-up gets no `start` for this initialization. */
void oriel_hook_attach(enum oriel_hook_slot slot, const struct oriel_hook *hook);
bool oriel_hook_is_attached(enum oriel_hook_slot slot);
void oriel_call_continue(struct oriel_call *call);

/* For a call that the library makes on the program's behalf: only the checker's hook sees it. */
void oriel_submit_to_checker(struct oriel_call *call);

/* The site with the program's own caller, in place of the profiler's wrapper or a binding. */
struct oriel_site oriel_program_site(struct oriel_site site);

bool oriel_hooks_pause(struct oriel_wait *wait);
void oriel_hooks_resume(struct oriel_wait *wait);
void oriel_hooks_polled(const struct oriel_call *call);
void oriel_hooks_global_exit(bool called_here);
int oriel_hooks_thread_level(void);
void oriel_hooks_start(const struct oriel_call *call);
bool oriel_hooks_drain(const struct oriel_call *call);
void oriel_hooks_stop(const struct oriel_call *call);
bool oriel_hooks_see_every_call(void);
bool oriel_hooks_can_suspend(void);
bool oriel_hooks_work_in_flight(void);
void oriel_hooks_overrun(struct oriel_site site, const char *argument, struct oriel_place place,
                         size_t bytes);
void oriel_hooks_adopt_thread(bool runs_tasks);

static inline void oriel_submit(struct oriel_call *call) {
    if (__builtin_expect(oriel_hooked, false))
        oriel_call_continue(call);
    else
        call->perform(call);
}

#endif
