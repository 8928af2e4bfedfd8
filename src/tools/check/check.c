/* The hook: takes each call through the checks, chaos and the race detector. */
#include "tools/check/check.h"

#include "base/errors.h"
#include "base/hooks.h"
#include "base/job.h"
#include "base/parse.h"
#include "base/settings.h"
#include "collectives/select.h"
#include "core/team.h"
#include "tools/check/chaos/chaos.h"
#include "tools/check/deadlock/deadlock.h"
#include "tools/check/deadlock/polling.h"
#include "tools/check/memory/guarded_heap.h"
#include "tools/check/memory/malloc_blocks.h"
#include "tools/check/memory/objects.h"
#include "tools/check/memory/private_buffers.h"
#include "tools/check/memory/unwritten.h"
#include "tools/check/misuse/arguments.h"
#include "tools/check/misuse/collectives.h"
#include "tools/check/misuse/locks.h"
#include "tools/check/misuse/portability.h"
#include "tools/check/misuse/private_contexts.h"
#include "tools/check/misuse/threads.h"
#include "tools/check/races/modules.h"
#include "tools/check/races/races.h"
#include "tools/check/report/crash.h"
#include "tools/check/report/report.h"
#include "tools/check/report/sarif.h"
#include "tools/check/report/suppressions.h"
#include "tools/check/report/unchecked.h"
#include "tools/check/report/verdict.h"
#include "tools/common/symbols/lines.h"

#include <stdlib.h>

static bool checking;

static bool wanted(void) {
    return oriel_settings.check.given ? oriel_settings.check.value : oriel_modules_exist();
}

char *oriel_check_line(struct oriel_site site) {
    return site.caller && wanted() ? oriel_line_of(oriel_program_site(site).caller) : NULL;
}

void oriel_check_load(void) {
    if (!getenv("ORIEL_CHECK")) return;
    oriel_settings_read();
    if (!wanted()) return;
    oriel_crashes_catch();
    oriel_malloc_blocks_watch();
}

void oriel_check_register_module(struct oriel_module *module, bool present) {
    oriel_module_register(module, present);
    if (present && wanted()) oriel_malloc_blocks_watch();
}

/* Start-up fails for its settings and resources, which is no finding. */
static bool is_programs_fault(struct oriel_site site) {
    if (!strncmp(site.routine, "shmem_init", strlen("shmem_init")) ||
        !strcmp(site.routine, "start_pes") || !strcmp(site.routine, "malloc"))
        return false;
    return site.caller || oriel_job.phase == ORIEL_RUNNING;
}

void oriel_check_error(struct oriel_site site, const char *message) {
    if (!wanted() || !is_programs_fault(site)) return;
    if (!checking) { /* before shmem_init */
        oriel_settings_read();
        oriel_sarif_start(site.routine, true);
    }
    oriel_report_error(site, message);
}

void oriel_check_name_gaps(const char *routine, bool hangs) {
    if (!checking) return;
    if (hangs)
        oriel_polling_note_gap();
    else
        oriel_races_note_gaps();
    oriel_unchecked_summarize_own(routine);
}

int oriel_check_exit_status(int status) {
    if (!checking) return status;
    if (status == 0) oriel_check_name_gaps("exit", false);
    return oriel_verdict_status(status);
}

static void start_reports(const struct oriel_call *call) {
    static bool started; /* a program that initializes again gets one verdict */
    if (started) return;
    started = true;
    oriel_call_stacks_start(call);
    oriel_sarif_start(call->site.routine, oriel_job.host_rank == 0);
    oriel_suppressions_load(call);
    oriel_verdict_start(call);
    /* Without --strict this is a mode that the user has chosen, and no news. */
    if (oriel_settings.strict.value && !oriel_modules_exist())
        oriel_unchecked("loads and stores: the program was not built with oshcc --check", NULL);
    oriel_crashes_catch();
}

static void on_overrun(struct oriel_site site, const char *argument, struct oriel_place place,
                       size_t bytes) {
    if (checking && bytes < SIZE_MAX / 2) oriel_objects_check(site, argument, place, bytes);
}

static void adopt_thread(bool runs_tasks) {
    if (checking) oriel_deadlock_adopt_thread(runs_tasks);
}

bool oriel_check_is_on(void) { return checking; }

void oriel_check_pointer_taken(void) {
    oriel_races_pointer_taken();
    oriel_chaos_pointer_taken();
}

static bool is_mpi_routine(const char *name) {
    return oriel_has_any_prefix(name, (const char *[]){"MPI_", "PMPI_", NULL});
}

static void start(const struct oriel_call *call) {
    oriel_chaos_start(call);
    if (!checking) return;
    start_reports(call);
    oriel_threads_start(oriel_program_site(call->site));
    oriel_objects_start();
    oriel_private_buffers_start();
    if (!oriel_deadlock_start(call, oriel_inspect_imports(is_mpi_routine)))
        oriel_unchecked("deadlocks: this system does not show the state of threads", NULL);
    oriel_races_start(call);
}

static void stop(const struct oriel_call *call) {
    oriel_chaos_stop();
    if (!checking) return;
    oriel_private_buffers_stop();
    oriel_deadlock_stop(call);
    oriel_races_stop(call);
    oriel_objects_stop();
    oriel_locks_stop();
    oriel_unchecked_summarize(call);
    oriel_verdict_summarize(call);
}

static void check_collective(struct oriel_call *call, struct oriel_group *group) {
    struct oriel_open_collective collective = {.call = call, .group = group};
    if (call->kind == ORIEL_CALL_HEAP) oriel_guarded_heap_check((const void *)call);
    if (call->kind == ORIEL_CALL_MESSAGE) oriel_races_handler_registered(call->site);
    if (call->kind == ORIEL_CALL_TEAM) oriel_arguments_check_split((const void *)call);
    oriel_private_contexts_check(call);
    oriel_chaos_delay(call);
    oriel_collective_open(&collective);
    oriel_unwritten_check(call);
    if (call->kind == ORIEL_CALL_HEAP)
        oriel_guarded_heap_perform((void *)call);
    else
        oriel_call_continue(call);
    oriel_collective_close(&collective);
}

static void check_one_sided(struct oriel_call *call) {
    if (call->kind == ORIEL_CALL_HEAP) oriel_collective_skipped(call);
    oriel_arguments_check(call);
    oriel_unwritten_check(call);
    if (call->kind == ORIEL_CALL_LOCK) oriel_locks_before((const void *)call);
    if (call->kind == ORIEL_CALL_CONTEXT) oriel_private_context_remove((const void *)call);
    oriel_races_before(call);
    if (!oriel_chaos_delay(call)) oriel_call_continue(call);
    oriel_races_after(call);
    if (call->kind == ORIEL_CALL_CONTEXT) oriel_private_context_add((const void *)call);
    if (call->kind == ORIEL_CALL_LOCK) oriel_locks_after((const void *)call);
}

static void on_call(struct oriel_call *call) {
    if (!checking) {
        if (!oriel_chaos_delay(call)) oriel_call_continue(call);
        return;
    }
    struct oriel_exclusive_use use;
    bool stepped_over = oriel_polling_enter();
    oriel_threads_enter(call, &use);
    oriel_private_buffers_check(call);
    struct oriel_group *group = oriel_collective_group(call);
    if (group)
        check_collective(call, group);
    else
        check_one_sided(call);
    oriel_threads_leave(&use);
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

static int thread_level(void) {
    return oriel_settings.chaos.given ? SHMEM_THREAD_MULTIPLE : SHMEM_THREAD_SINGLE;
}

static bool always(void) { return true; }

void oriel_check_attach(void) {
    static const struct oriel_hook hook = {.thread_level = thread_level,
                                           .start = start,
                                           .stop = stop,
                                           .sees_every_call = always,
                                           .call = on_call,
                                           .pause = on_pause,
                                           .resume = oriel_deadlock_resume,
                                           .polled = on_polled,
                                           .overrun = on_overrun,
                                           .adopt_thread = adopt_thread};
    checking = wanted();
    oriel_portability_watch(checking);
    if (checking) {
        oriel_guarded_heap_reserve();
        oriel_deadlock_prepare();
    }
    if (checking || oriel_settings.chaos.given) oriel_hook_attach(ORIEL_HOOK_CHECK, &hook);
}
