/* Hooks see the runtime's calls, waits and events as data. Tools, tasks and active messages attach
 * here. While none is attached, a call that has left the inline fast path pays one branch. */
#ifndef ORIEL_BASE_HOOKS_H
#define ORIEL_BASE_HOOKS_H

#include "base/call.h"
#include "base/events.h"

struct oriel_wait;

/* Calls, waits and events pass the hooks in this order. Only ORIEL_EVENT_START goes backwards, so
 * that a hook starts after those that its calls will pass. */
enum oriel_hook_slot {
    ORIEL_HOOK_PYTHON, /* the others see the calls that it holds back only when they take place */
    ORIEL_HOOK_ENTRY,  /* still on the thread that made the call, which tasks may change */
    ORIEL_HOOK_GLOBAL_EXIT,
    ORIEL_HOOK_TASKS,
    ORIEL_HOOK_STANDSTILL,
    ORIEL_HOOK_PROFILE,
    ORIEL_HOOK_MESSAGES,
    ORIEL_HOOK_TURNS, /* the scheduler lets a PE make its call before the checker records it, */
    ORIEL_HOOK_CHECK,
    ORIEL_HOOK_DELIVERIES, /* and holds an operation back afterwards */
    ORIEL_HOOK_POLLS,
    ORIEL_HOOK_SLOTS
};

/* Any member may be NULL. A hook without `call` only listens to events, and slows nothing. */
struct oriel_hook {
    /* Passes the call on with oriel_call_continue, from any thread, or stands in for it. */
    void (*call)(struct oriel_call *call);
    /* Whether puts, gets, atomics, fences and quiets must leave the inline fast path, so that
     * `call` sees them too. It is asked after ORIEL_EVENT_START. */
    bool (*sees_every_call)(void);

    /* Runs in each round of a wait. Returns true if it has waited until wait->ready held. */
    bool (*pause)(struct oriel_wait *wait);
    /* Runs when a wait that has paused is over. */
    void (*resume)(struct oriel_wait *wait);
    /* Runs after a failed test or a task's yield, whose caller is likely to be waiting in a loop.
     */
    void (*polled)(const struct oriel_call *call);

    void (*event)(struct oriel_event *event);
};

/* Whether any hook has `call`. */
extern __attribute__((visibility("hidden"))) _Atomic bool oriel_hooked;

/* Replaces the slot's hook. One that is attached after start-up misses ORIEL_EVENT_START. */
void oriel_hook_attach(enum oriel_hook_slot slot, const struct oriel_hook *hook);

/* Whether the slot has a hook that sees calls. */
bool oriel_hook_is_attached(enum oriel_hook_slot slot);

void oriel_call_continue(struct oriel_call *call);

static inline void oriel_submit(struct oriel_call *call) {
    if (__builtin_expect(oriel_hooked, false))
        oriel_call_continue(call);
    else
        call->perform(call);
}

bool oriel_hooks_see_every_call(void);
bool oriel_hooks_pause(struct oriel_wait *wait);
void oriel_hooks_resume(struct oriel_wait *wait);
void oriel_hooks_polled(const struct oriel_call *call);

/* Shows the event to every hook, and returns it with their answers. */
struct oriel_event oriel_hooks_notify(struct oriel_event event);

/* Events that several places send. */
void oriel_hooks_global_exit(bool called_here);
int oriel_hooks_exit_status(int status);
struct oriel_verdict oriel_hooks_verdict(void);
void oriel_not_portable(struct oriel_site site, const char *habit, const char *advice);

/* The task library says through `can_suspend` whether its `pause` would switch to other work. A
 * caller then avoids blocking inside MPI. */
void oriel_hooks_set_suspender(bool (*can_suspend)(void));
bool oriel_hooks_can_suspend(void);

#endif
