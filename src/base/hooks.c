#include "base/hooks.h"

#include "base/forwarding.h"
#include "base/progress.h"

#include <stdatomic.h>

static const struct oriel_hook *_Atomic hooks[ORIEL_HOOK_SLOTS];
static atomic_uint takes_calls; /* a bit for each slot whose hook does */
static bool (*_Atomic suspender)(void);
_Atomic bool oriel_hooked;
_Thread_local struct oriel_forwarding shmemx_oriel_forwarding
    __attribute__((tls_model("initial-exec")));

void oriel_hook_attach(enum oriel_hook_slot slot, const struct oriel_hook *hook) {
    hooks[slot] = hook;
    if (!hook->call) return;
    takes_calls |= 1U << slot;
    oriel_hooked = true;
}

bool oriel_hook_is_attached(enum oriel_hook_slot slot) {
    const struct oriel_hook *hook = hooks[slot];
    return hook && hook->call;
}

/* A poller must not switch stacks, so calls and waits inside one skip the task library. */
static const struct oriel_hook *active_hook(unsigned slot) {
    if (slot == ORIEL_HOOK_TASKS && hooks[slot] && oriel_in_poller()) return NULL;
    return hooks[slot];
}

void oriel_call_continue(struct oriel_call *call) {
    if (call->next_hook == 0) {
        call->site.caller = oriel_original_caller(call->site.caller);
        call->by_handler = oriel_in_poller();
        call->thread = pthread_self();
    }
    for (unsigned left = takes_calls & ~0U << call->next_hook; left; left &= left - 1) {
        unsigned slot = (unsigned)__builtin_ctz(left);
        const struct oriel_hook *hook = active_hook(slot);
        if (hook && hook->call) {
            call->next_hook = (uint16_t)(slot + 1);
            hook->call(call);
            return;
        }
    }
    call->perform(call);
}

bool oriel_hooks_see_every_call(void) {
    for (int slot = 0; slot < ORIEL_HOOK_SLOTS; slot++) {
        const struct oriel_hook *hook = hooks[slot];
        if (hook && hook->sees_every_call && hook->sees_every_call()) return true;
    }
    return false;
}

bool oriel_hooks_pause(struct oriel_wait *wait) {
    for (int slot = 0; slot < ORIEL_HOOK_SLOTS; slot++) {
        const struct oriel_hook *hook = active_hook(slot);
        if (hook && hook->pause && hook->pause(wait)) return true;
    }
    return false;
}

void oriel_hooks_resume(struct oriel_wait *wait) {
    for (int slot = 0; slot < ORIEL_HOOK_SLOTS; slot++) {
        const struct oriel_hook *hook = active_hook(slot);
        if (hook && hook->resume) hook->resume(wait);
    }
}

void oriel_hooks_polled(const struct oriel_call *call) {
    for (int slot = 0; slot < ORIEL_HOOK_SLOTS; slot++) {
        const struct oriel_hook *hook = active_hook(slot);
        if (hook && hook->polled) hook->polled(call);
    }
}

struct oriel_event oriel_hooks_notify(struct oriel_event event) {
    event.site.caller = oriel_original_caller(event.site.caller);
    for (int i = 0; i < ORIEL_HOOK_SLOTS; i++) {
        int slot = event.kind == ORIEL_EVENT_START ? ORIEL_HOOK_SLOTS - 1 - i : i;
        const struct oriel_hook *hook = hooks[slot];
        if (hook && hook->event) hook->event(&event);
    }
    return event;
}

void oriel_hooks_global_exit(bool called_here) {
    oriel_hooks_notify((struct oriel_event){ORIEL_EVENT_GLOBAL_EXIT, .called_here = called_here});
}

int oriel_hooks_exit_status(int status) {
    return oriel_hooks_notify((struct oriel_event){ORIEL_EVENT_EXIT, .status = status}).status;
}

struct oriel_verdict oriel_hooks_verdict(void) {
    return oriel_hooks_notify((struct oriel_event){ORIEL_EVENT_VERDICT, .verdict = {0}}).verdict;
}

void oriel_not_portable(struct oriel_site site, const char *habit, const char *advice) {
    if (!oriel_hooked) return;
    oriel_hooks_notify(
        (struct oriel_event){ORIEL_EVENT_NOT_PORTABLE, site, .extension = {habit, advice}});
}

void oriel_hooks_set_suspender(bool (*can_suspend)(void)) { suspender = can_suspend; }

bool oriel_hooks_can_suspend(void) {
    bool (*can_suspend)(void) = suspender;
    return can_suspend && !oriel_in_poller() && can_suspend();
}
