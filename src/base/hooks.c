#include "base/hooks.h"

#include "base/forwarding.h"
#include "base/progress.h"

static const struct oriel_hook *_Atomic hooks[ORIEL_HOOK_SLOTS];
_Atomic bool oriel_hooked, oriel_hooks_call_concurrently;
_Thread_local struct oriel_forwarding shmemx_oriel_forwarding
    __attribute__((tls_model("initial-exec")));

void oriel_hook_attach(enum oriel_hook_slot slot, const struct oriel_hook *hook) {
    if (hook->run_poller) oriel_progress_run_through(hook->run_poller);
    if (hook->calls_concurrently) oriel_hooks_call_concurrently = true;
    hooks[slot] = hook;
    oriel_hooked = true;
}

bool oriel_hook_is_attached(enum oriel_hook_slot slot) { return hooks[slot]; }

/* Tasks stand aside inside a poller, which must not switch stacks. */
static const struct oriel_hook *active_hook(unsigned slot) {
    if (slot == ORIEL_HOOK_TASKS && hooks[slot] && oriel_in_poller()) return NULL;
    return hooks[slot];
}

struct oriel_site oriel_program_site(struct oriel_site site) {
    const struct oriel_hook *profiler = hooks[ORIEL_HOOK_PROFILE];
    const void *caller = profiler ? profiler->take_caller() : NULL;
    site.caller = caller ? caller : oriel_original_caller(site.caller);
    return site;
}

void oriel_hooks_global_exit(bool called_here) {
    const struct oriel_hook *profiler = hooks[ORIEL_HOOK_PROFILE];
    if (profiler) profiler->global_exit(called_here);
}

void oriel_call_continue(struct oriel_call *call) {
    if (call->next_hook == 0) {
        call->site = oriel_program_site(call->site);
        call->by_handler = oriel_in_poller();
        call->thread = pthread_self();
        const struct oriel_hook *profiler = hooks[ORIEL_HOOK_PROFILE];
        if (profiler && profiler->submitted) profiler->submitted(call);
    }
    while (call->next_hook < ORIEL_HOOK_SLOTS) {
        const struct oriel_hook *hook = active_hook(call->next_hook++);
        if (hook && hook->call) {
            hook->call(call);
            return;
        }
    }
    call->perform(call);
}

void oriel_submit_to_checker(struct oriel_call *call) {
    call->next_hook = ORIEL_HOOK_CHECK;
    call->thread = pthread_self();
    oriel_call_continue(call);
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

int oriel_hooks_thread_level(void) {
    int level = 0;
    for (int slot = 0; slot < ORIEL_HOOK_SLOTS; slot++) {
        const struct oriel_hook *hook = hooks[slot];
        int wanted = hook && hook->thread_level ? hook->thread_level() : 0;
        if (wanted > level) level = wanted;
    }
    return level;
}

void oriel_hooks_start(const struct oriel_call *call) {
    for (int slot = ORIEL_HOOK_SLOTS - 1; slot >= 0; slot--)
        if (hooks[slot] && hooks[slot]->start) hooks[slot]->start(call);
}

bool oriel_hooks_drain(const struct oriel_call *call) {
    const struct oriel_hook *messages = hooks[ORIEL_HOOK_MESSAGES];
    return messages && messages->drain(call);
}

void oriel_hooks_stop(const struct oriel_call *call) {
    for (int slot = 0; slot < ORIEL_HOOK_SLOTS; slot++)
        if (hooks[slot] && hooks[slot]->stop) hooks[slot]->stop(call);
}

bool oriel_hooks_see_every_call(void) {
    for (int slot = 0; slot < ORIEL_HOOK_SLOTS; slot++) {
        const struct oriel_hook *hook = hooks[slot];
        if (hook && hook->sees_every_call && hook->sees_every_call()) return true;
    }
    return false;
}

bool oriel_hooks_can_suspend(void) {
    const struct oriel_hook *tasks = active_hook(ORIEL_HOOK_TASKS);
    return tasks && tasks->can_suspend && tasks->can_suspend();
}

bool oriel_hooks_work_in_flight(void) {
    const struct oriel_hook *messages = hooks[ORIEL_HOOK_MESSAGES];
    return messages && messages->work_in_flight();
}

void oriel_hooks_overrun(struct oriel_site site, const char *argument, struct oriel_place place,
                         size_t bytes) {
    const struct oriel_hook *checker = hooks[ORIEL_HOOK_CHECK];
    if (checker) checker->overrun(site, argument, place, bytes);
}

void oriel_hooks_adopt_thread(bool runs_tasks) {
    const struct oriel_hook *checker = hooks[ORIEL_HOOK_CHECK];
    if (checker) checker->adopt_thread(runs_tasks);
}
