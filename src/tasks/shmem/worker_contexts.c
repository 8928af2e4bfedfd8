#include "tasks/shmem/worker_contexts.h"

#include "contexts/context.h"

void oriel_worker_context_create(struct oriel_worker *worker) {
    if (!oriel_tasks.worker_contexts) return;
    worker->context = oriel_core->context_create(ORIEL_SCHEDULER_SITE, oriel_core->world(), 0);
}

static void substitute(struct oriel_target *target) {
    const struct oriel_fiber *fiber = oriel_running_fiber;
    struct oriel_context *own = fiber ? fiber->worker->context : NULL;
    if (own && target->context == oriel_core->default_context) target->context = own;
}

static void quiet_workers(const struct oriel_call *cause, struct oriel_quiet_set set) {
    for (int id = 1; id < oriel_tasks.worker_count; id++) {
        struct oriel_order quiet = {.call = *cause,
                                    .op = set.pes ? ORIEL_PE_QUIET : ORIEL_QUIET,
                                    .context = oriel_tasks.workers[id].context,
                                    .pes = set.pes,
                                    .pe_count = set.pe_count};
        quiet.call.kind = ORIEL_CALL_ORDER;
        quiet.call.perform = oriel_core->route_order;
        if (quiet.context) oriel_core->call_continue(&quiet.call);
    }
}

void oriel_worker_contexts_apply(struct oriel_call *call) {
    if (!oriel_tasks.worker_contexts) return;
    struct oriel_transfer *transfer = (void *)call;
    struct oriel_order *order = (void *)call;
    if (call->kind == ORIEL_CALL_TRANSFER) {
        substitute(&transfer->target);
        if (transfer->signal) substitute(&transfer->signal->target);
    }
    if (call->kind == ORIEL_CALL_ATOMIC) substitute(&((struct oriel_atomic *)call)->target);
    /* A fence orders only one context, but the task may move to a worker with another. So the fence
     * becomes a quiet. */
    if (call->kind == ORIEL_CALL_ORDER && order->op == ORIEL_FENCE &&
        order->context == oriel_core->default_context)
        order->op = ORIEL_QUIET;
    struct oriel_quiet_set set = oriel_call_quiets(call, oriel_core->default_context);
    if (set.context == oriel_core->default_context) quiet_workers(call, set);
}
