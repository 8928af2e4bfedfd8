/* The checker and chaos mode, as one tool. Its hook takes each call through the checks of misuse,
 * of memory, of deadlock and of races, and lets chaos delay it. instrument/ is the static library
 * that `oshcc --check` links into a program. docs/architecture.md explains the design.
 *
 * A correct program must get no report, so what the checker forgets or cannot see counts as
 * ordered. While both modes are off, the hook only listens to events.
 *
 * The start and stop functions run in shmem_init and in the last shmem_finalize. Any thread may
 * call the others. Each file guards its own state, unless its header names a lock. */
#include "base/errors.h"
#include "base/parse.h"
#include "core/team.h"
#include "tools/check/chaos/chaos.h"
#include "tools/check/deadlock/deadlock.h"
#include "tools/check/deadlock/polling.h"
#include "tools/check/deadlock/scheduled.h"
#include "tools/check/memory/foreign_pointers.h"
#include "tools/check/memory/guarded_heap.h"
#include "tools/check/memory/malloc_blocks.h"
#include "tools/check/memory/objects.h"
#include "tools/check/memory/private_buffers.h"
#include "tools/check/memory/unwritten.h"
#include "tools/check/misuse/arguments.h"
#include "tools/check/misuse/collectives.h"
#include "tools/check/misuse/locks.h"
#include "tools/check/misuse/not_symmetric.h"
#include "tools/check/misuse/portability.h"
#include "tools/check/misuse/private_contexts.h"
#include "tools/check/misuse/threads.h"
#include "tools/check/picture/picture.h"
#include "tools/check/picture/recording.h"
#include "tools/check/races/modules.h"
#include "tools/check/races/races.h"
#include "tools/check/report/crash.h"
#include "tools/check/report/report.h"
#include "tools/check/report/sarif.h"
#include "tools/check/report/suppressions.h"
#include "tools/check/report/unchecked.h"
#include "tools/check/report/verdict.h"
#include "tools/check/report/whereabouts.h"
#include "tools/check/suspicious/suspicious.h"
#include "tools/common/python/interpreter.h"
#include "tools/common/python/stacks.h"
#include "tools/common/runtime.h"
#include "tools/common/symbols/lines.h"

#include <stdlib.h>

static bool checking, has_python, records_steps, mentions_unseen_accesses;

static bool wanted(void) {
    return oriel_runtime.settings->check.given ? oriel_runtime.settings->check.value
                                               : oriel_modules_exist();
}

static void register_module(struct oriel_module *module, bool present) {
    oriel_module_register(module, present);
    if (present && wanted()) oriel_malloc_blocks_watch();
}

/* When start-up fails, the cause is a setting or a lack of resources, and not a fault of the
 * program. */
static bool is_programs_fault(struct oriel_site site) {
    if (!strncmp(site.routine, "shmem_init", strlen("shmem_init")) ||
        !strcmp(site.routine, "start_pes") || !strcmp(site.routine, "malloc"))
        return false;
    return site.caller || oriel_runtime.job->phase == ORIEL_RUNNING;
}

static void report_error(struct oriel_site site, const char *message) {
    if (!wanted() || !is_programs_fault(site)) return;
    if (!checking) oriel_sarif_start(site.routine, true); /* shmem_init has yet to do so */
    oriel_report_error(site, message);
}

/* Silence would suggest that the program has no race. */
static void qualify_clean_run(const char *routine) {
    if (!mentions_unseen_accesses || oriel_verdict_has_findings()) return;
    mentions_unseen_accesses = false;
    oriel_note((struct oriel_site){routine, NULL},
               "no findings, but the program's own loads and stores went unseen: to check them "
               "too, build it with --check");
}

/* If the job ends without a summary, this PE says what it has left unchecked. */
static int exit_status(int status) {
    if (!checking) return status;
    if (status == 0) {
        oriel_races_note_gaps();
        oriel_unchecked_summarize_own("exit");
        qualify_clean_run("exit");
    }
    return oriel_verdict_status(status);
}

static void report_timeout(const char *routine, const struct oriel_timeout *timeout) {
    oriel_report_whereabouts(routine, timeout->cause, timeout->hold_thread);
    if (!checking) return;
    oriel_polling_note_gap();
    oriel_unchecked_summarize_own(routine);
}

static struct oriel_verdict verdict(bool failed_elsewhere) {
    if (failed_elsewhere) oriel_verdict_fail();
    return (struct oriel_verdict){oriel_verdict_failed(), oriel_verdict_crashed()};
}

static void note_unseen_accesses(const struct oriel_call *call) {
    if (oriel_is_shmem4py_caller(call->site.caller))
        oriel_unchecked_excused(
            "NumPy's own reads and writes, such as a[0] = 1: the checker sees only OpenSHMEM's "
            "calls, so it misses a race between one of those accesses and a call",
            NULL);
    else if (oriel_runtime.settings->strict.value && !oriel_modules_exist())
        oriel_unchecked("loads and stores: the program was not built with oshcc --check", NULL);
    else
        mentions_unseen_accesses = oriel_runtime.job->pe == 0 && !oriel_modules_exist();
}

static void start_reports(const struct oriel_call *call) {
    static bool started; /* a program that initializes again gets one verdict */
    if (started) return;
    started = true;
    oriel_call_stacks_start(call);
    oriel_sarif_start(call->site.routine, oriel_runtime.job->host_rank == 0);
    oriel_suppressions_load(call);
    oriel_verdict_start(call);
    note_unseen_accesses(call);
    oriel_crashes_catch();
}

static void start(const struct oriel_call *call, struct oriel_site site) {
    oriel_chaos_start(call);
    if (!checking) return;
    records_steps = oriel_report_is_page();
    if (records_steps)
        oriel_picture_start(
            call, (struct oriel_picture_sources){oriel_object_name, oriel_modules_exist()});
    start_reports(call);
    oriel_threads_start(site);
    oriel_objects_start();
    oriel_private_buffers_start();
    oriel_foreign_pointers_start(call);
    if (!oriel_deadlock_start(call))
        oriel_unchecked("deadlocks: this system does not show the state of threads", NULL);
    oriel_races_start(call);
}

static void stop(const struct oriel_call *call) {
    oriel_chaos_stop();
    if (!checking) return;
    oriel_private_buffers_stop();
    oriel_deadlock_stop(call);
    oriel_races_stop(call);
    if (records_steps) oriel_picture_stop(call);
    oriel_objects_stop();
    oriel_locks_stop();
    oriel_suspicious_stop();
    oriel_unchecked_summarize(call);
    oriel_verdict_summarize(call);
    qualify_clean_run(call->site.routine);
}

static void check_collective(struct oriel_call *call, struct oriel_group *group) {
    struct oriel_open_collective collective = {.call = call, .group = group};
    if (call->kind == ORIEL_CALL_HEAP) oriel_guarded_heap_check((const void *)call);
    if (call->kind == ORIEL_CALL_MESSAGE && ((const struct oriel_message_call *)call)->handler)
        oriel_races_handler_registered();
    if (call->kind == ORIEL_CALL_TEAM) oriel_arguments_check_split((const void *)call);
    oriel_private_contexts_check(call);
    oriel_chaos_delay(call);
    oriel_collective_open(&collective);
    oriel_unwritten_check(call);
    if (call->kind == ORIEL_CALL_HEAP)
        oriel_guarded_heap_perform((void *)call);
    else
        oriel_runtime.call_continue(call);
    oriel_collective_close(&collective);
}

static void check_one_sided(struct oriel_call *call) {
    if (call->kind == ORIEL_CALL_HEAP) oriel_collective_skipped(call);
    oriel_arguments_check(call);
    oriel_unwritten_check(call);
    if (call->kind == ORIEL_CALL_LOCK) oriel_locks_before((const void *)call);
    if (call->kind == ORIEL_CALL_CONTEXT) oriel_private_context_remove((const void *)call);
    oriel_races_before(call);
    if (!oriel_chaos_delay(call)) oriel_runtime.call_continue(call);
    oriel_races_after(call);
    if (call->kind == ORIEL_CALL_CONTEXT) oriel_private_context_add((const void *)call);
    if (call->kind == ORIEL_CALL_LOCK) oriel_locks_after((const void *)call);
}

static inline void check_call(struct oriel_call *call) {
    struct oriel_exclusive_use use;
    oriel_threads_enter(call, &use);
    oriel_suspicious_before(call); /* its warning may give the cause of an error below */
    oriel_private_buffers_check(call);
    struct oriel_group *group = oriel_collective_group(call);
    if (group)
        check_collective(call, group);
    else
        check_one_sided(call);
    oriel_suspicious_after(call);
    oriel_threads_leave(&use);
}

static void on_call(struct oriel_call *call) {
    if (oriel_is_message_barrier(call)) { /* its steps come here by themselves */
        oriel_runtime.call_continue(call);
        return;
    }
    if (!checking) {
        if (!oriel_chaos_delay(call)) oriel_runtime.call_continue(call);
        return;
    }
    bool stepped_over = oriel_polling_enter();
    if (has_python) call->site.caller = oriel_python_caller(call->site.caller);
    if (records_steps)
        oriel_record_step(call, check_call);
    else
        check_call(call);
    oriel_polling_leave(call, stepped_over);
}

static bool on_pause(struct oriel_wait *wait) {
    oriel_chaos_idle(wait->call);
    oriel_deadlock_pause(wait);
    return false;
}

static void on_polled(const struct oriel_call *call) {
    if (call->kind == ORIEL_CALL_TASKS)
        oriel_polling_among_tasks();
    else
        oriel_chaos_idle(call);
}

static bool always(void) { return true; }

static void on_event(struct oriel_event *event);

static void prepare(struct oriel_needs *needs) {
    static const struct oriel_hook hook = {.call = on_call,
                                           .sees_every_call = always,
                                           .pause = on_pause,
                                           .resume = oriel_deadlock_resume,
                                           .polled = on_polled,
                                           .event = on_event};
    bool chaos = oriel_runtime.settings->chaos.given;
    checking = wanted();
    has_python = oriel_python();
    if (checking) {
        needs->heap_bytes += oriel_guarded_heap_reserve(needs->heap_bytes);
        needs->sigterm_timeout = true;
        needs->sigterm_lets_run = has_python; /* the thread may have the GIL */
    }
    if (chaos) needs->thread_level = SHMEM_THREAD_MULTIPLE; /* for its delivery thread */
    if (checking || chaos) oriel_runtime.attach(ORIEL_HOOK_CHECK, &hook);
}

static void on_event(struct oriel_event *event) {
    struct oriel_site site = event->site;
    if (site.caller && wanted()) site.caller = oriel_python_caller(site.caller);
    switch (event->kind) {
    case ORIEL_EVENT_PREPARE: prepare(&event->needs); break;
    case ORIEL_EVENT_START: start(event->call, site); break;
    case ORIEL_EVENT_STOP: stop(event->call); break;
    case ORIEL_EVENT_POINTER_TAKEN:
        oriel_races_pointer_taken();
        oriel_chaos_pointer_taken();
        break;
    case ORIEL_EVENT_HANDLER_BEGIN: oriel_races_handler_begins(event->pe); break;
    case ORIEL_EVENT_HANDLER_END: oriel_races_handler_ended(event->pe); break;
    case ORIEL_EVENT_NOT_PORTABLE:
        if (checking) oriel_portability_warn(site, event->extension.habit, event->extension.advice);
        break;
    case ORIEL_EVENT_MODULE: register_module(event->module.state, event->module.present); break;
    case ORIEL_EVENT_THREAD_HOOKS: event->thread_hooks = oriel_modules_thread_hooks(); break;
    case ORIEL_EVENT_ERROR: report_error(site, event->text); break;
    case ORIEL_EVENT_OVERRUN:
        if (checking && event->range.bytes < SIZE_MAX / 2)
            oriel_objects_check(site, event->range.argument, event->range.place,
                                event->range.bytes);
        break;
    case ORIEL_EVENT_NOT_SYMMETRIC:
        if (checking) oriel_explain_not_symmetric(site, &event->bad_address);
        break;
    case ORIEL_EVENT_SOURCE_LINE:
        if (wanted()) event->line = oriel_line_of(site.caller);
        break;
    case ORIEL_EVENT_LOCK_CALL:
        if (!checking) oriel_scheduled_lock_call((const void *)event->call);
        break;
    case ORIEL_EVENT_SPIN_TRACER: event->spin_tracer = &oriel_scheduled_spin_tracer; break;
    case ORIEL_EVENT_DEADLOCK:
        oriel_report_scheduled_deadlock(event->blocked.call, event->blocked.polls, checking);
    case ORIEL_EVENT_EXIT: event->status = exit_status(event->status); break;
    case ORIEL_EVENT_VERDICT: event->verdict = verdict(event->verdict.failed); break;
    case ORIEL_EVENT_TIMEOUT: report_timeout(site.routine, &event->timeout); break;
    default: break;
    }
}

static void load(const struct oriel_services *services, bool early) {
    (void)early;
    static const struct oriel_hook listener = {.event = on_event};
    oriel_runtime = *services;
    oriel_runtime.attach(ORIEL_HOOK_CHECK, &listener);
    if (!wanted()) return;
    oriel_crashes_catch(); /* the program may crash before shmem_init */
    oriel_malloc_blocks_watch();
}

__attribute__((visibility("default")))
const struct oriel_tool shmemx_oriel_tool = {ORIEL_INTERFACE_VERSION, load};
