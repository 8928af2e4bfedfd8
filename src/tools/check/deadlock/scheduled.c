#include "tools/check/deadlock/scheduled.h"

#include "tools/check/deadlock/spin_trace.h"
#include "tools/check/deadlock/wait_graph.h"
#include "tools/check/memory/objects.h"
#include "tools/check/misuse/locks.h"
#include "tools/check/report/report.h"
#include "tools/common/python/stacks.h"
#include "tools/common/runtime.h"

/* A loop that gets somewhere may show that only on its stack, so it is traced twice. */
static bool spins(long thread, const atomic_bool *cancelled) {
    struct oriel_spin first, second;
    return oriel_spin_trace_prepare(thread) == ORIEL_TRACEABLE &&
           oriel_thread_spins(thread, cancelled, &first) &&
           oriel_thread_spins(thread, cancelled, &second) &&
           first.fingerprint == second.fingerprint;
}

const struct oriel_spin_tracer oriel_scheduled_spin_tracer = {spins, oriel_spin_trace_suspend,
                                                              oriel_spin_trace_resume};

void oriel_scheduled_lock_call(const struct oriel_lock_call *call) {
    struct oriel_lock_call seen = *call;
    seen.call.site.caller = oriel_python_caller(call->call.site.caller);
    if (call->op == ORIEL_LOCK_CLEAR) oriel_locks_forget(call->place);
    oriel_locks_after(&seen);
}

void oriel_report_scheduled_deadlock(const struct oriel_call *call,
                                     const struct oriel_polled_word *polls, bool checked) {
    const struct oriel_job *job = oriel_runtime.job;
    if (!checked) oriel_objects_start();
    struct oriel_blocked_pe *entries =
        oriel_runtime.host_memory(call, oriel_runtime.world, job->npes * sizeof *entries);
    if (!entries) oriel_fail(call->site, "deadlock: every PE is waiting");
    oriel_stack_id stack = oriel_stack_capture(oriel_python_caller(call->site.caller));
    if (polls)
        oriel_describe_poll(&entries[job->pe], &(struct oriel_poll){.site = call->site,
                                                                    .place = polls->place,
                                                                    .pe = polls->pe,
                                                                    .stack = stack});
    else
        oriel_describe_wait(&entries[job->pe], call, stack);
    oriel_describe_locks(&entries[job->pe]);
    oriel_runtime.sync(call, oriel_runtime.world);
    if (job->pe == 0) oriel_wait_graph_report_all(entries);
    oriel_wait_for_report();
}
