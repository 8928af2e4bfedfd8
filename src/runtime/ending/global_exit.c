/* The other PEs and threads run on until the caller's exit handlers are done, so a handler can put,
 * get and join threads. But no PE will come to its collectives, and its waits may never end. */
#include "runtime/ending/global_exit.h"

#include "base/errors.h"
#include "base/hooks.h"
#include "base/job.h"
#include "base/progress.h"
#include "base/wait.h"
#include "platform/process_exit.h"
#include "runtime/ending/abort.h"
#include "runtime/ending/handler_exit.h"
#include "runtime/ending/pe_status.h"

#include <stdlib.h>
#include <unistd.h>

enum { HANDLER_PATIENCE_NS = 2000000000 };

static atomic_bool under_way, handlers_done;
static int exit_status;
static bool may_call_mpi;
static _Thread_local bool runs_handlers;

static void warn_of_no_result(const struct oriel_call *call) {
    oriel_warn(call->site, "returns with no result, since shmem_global_exit is ending the job");
}

static void skip(struct oriel_call *call) {
    bool has_result = call->kind != ORIEL_CALL_ORDER;
    if (call->kind == ORIEL_CALL_COLLECTIVE) {
        enum oriel_collective_op op = ((struct oriel_collective *)call)->op;
        has_result = op != ORIEL_SYNC && op != ORIEL_BARRIER;
    } else if (call->kind == ORIEL_CALL_HEAP) {
        has_result = ((struct oriel_heap_call *)call)->op != ORIEL_FREE;
    } else if (call->kind == ORIEL_CALL_TEAM) {
        struct oriel_team_call *on_team = (struct oriel_team_call *)call;
        has_result = on_team->failed = on_team->op != ORIEL_TEAM_DESTROY;
    }
    if (has_result) warn_of_no_result(call);
}

static bool needs_other_pes(enum oriel_call_kind kind) {
    return kind == ORIEL_CALL_COLLECTIVE || kind == ORIEL_CALL_HEAP || kind == ORIEL_CALL_TEAM;
}

static void on_call(struct oriel_call *call) {
    if (!runs_handlers)
        oriel_call_continue(call);
    else if (needs_other_pes(call->kind) || (oriel_job.polls_mpi && !may_call_mpi))
        skip(call);
    else
        call->perform(call);
}

static bool on_pause(struct oriel_wait *wait) {
    if (!runs_handlers || !wait->began_ns || oriel_now_ns() - wait->began_ns < HANDLER_PATIENCE_NS)
        return false;
    enum oriel_call_kind kind = wait->call->kind;
    /* A wait for an MPI request ends by itself, and cannot be abandoned. */
    if (wait->polls_mpi ||
        (kind != ORIEL_CALL_CONDITION && kind != ORIEL_CALL_LOCK && kind != ORIEL_CALL_MESSAGE))
        return false;
    warn_of_no_result(wait->call);
    return true;
}

static _Noreturn void call_exit(void *unused) {
    (void)unused;
    exit(exit_status);
}

/* exit would hang on malloc's lock, so the exit handlers are left out. */
static void end_job_if_malloc_is_held(int status, struct oriel_interruption interruption) {
    if (interruption.held.malloc) oriel_end_job(status, true);
}

void oriel_global_exit(struct oriel_site site, int status) {
    static const struct oriel_hook hook = {.call = on_call, .pause = on_pause};
    oriel_require_running(site);
    oriel_run_for_handler(end_job_if_malloc_is_held, status);
    if (!runs_handlers) {
        while (atomic_exchange(&under_way, true)) sleep(1);
        exit_status = status;
        may_call_mpi = oriel_may_call_mpi();
        runs_handlers = true;
        oriel_own_status->in_exit_handlers = true;
        oriel_hook_attach(ORIEL_HOOK_GLOBAL_EXIT, &hook);
    }
    /* From these a second exit would not come back to the library. */
    if (handlers_done || oriel_platform_in_destructors()) oriel_end_job(exit_status, true);
    oriel_progress_undisturbed(call_exit, NULL); /* a handler's wait must not switch tasks */
    __builtin_unreachable();
}

bool oriel_global_exit_skips_call(void) {
    while (under_way && !runs_handlers) sleep(1);
    return under_way;
}

bool oriel_global_exit_under_way(void) { return under_way; }

void oriel_global_exit_finish(void) {
    handlers_done = true;
    if (under_way) oriel_end_job(exit_status, true);
}
