#include "tasks/worker_contexts.h"

#include "contexts/context.h"

void oriel_worker_context_create(struct oriel_worker *worker) {
    if (oriel_runtime.offload || oriel_core->job->wholly_direct) return;
    worker->context = oriel_core->context_create(ORIEL_RUNTIME_SITE, oriel_core->world(), 0);
}

static void substitute(struct oriel_target *target) {
    const struct oriel_fiber *fiber = oriel_running_fiber;
    struct oriel_context *own = fiber ? fiber->worker->context : NULL;
    if (own && target->context == oriel_core->default_context) target->context = own;
}

/* `order` is a quiet, of all PEs or of some. */
static void complete_all(struct oriel_order order) {
    for (int id = 1; id < oriel_runtime.worker_count; id++) {
        struct oriel_order own = order;
        own.context = oriel_runtime.workers[id].context;
        if (own.context) oriel_core->call_continue(&own.call);
    }
}

static void quiet_all(const struct oriel_call *cause) {
    struct oriel_order quiet = {.call = *cause, .op = ORIEL_QUIET};
    quiet.call.kind = ORIEL_CALL_ORDER;
    quiet.call.perform = oriel_core->route_order;
    complete_all(quiet);
}

static void apply_to_order(struct oriel_order *order) {
    if (order->context != oriel_core->default_context) return;
    /* A fence orders only one context, and the task's next put may use another. */
    if (order->op == ORIEL_FENCE) order->op = ORIEL_QUIET;
    complete_all(*order);
}

void oriel_worker_contexts_apply(struct oriel_call *call) {
    if (oriel_runtime.worker_count == 1 || oriel_core->job->wholly_direct) return;
    switch (call->kind) {
    case ORIEL_CALL_TRANSFER: {
        struct oriel_transfer *transfer = (struct oriel_transfer *)call;
        substitute(&transfer->target);
        if (transfer->signal) substitute(&transfer->signal->target);
        break;
    }
    case ORIEL_CALL_ATOMIC: substitute(&((struct oriel_atomic *)call)->target); break;
    case ORIEL_CALL_ORDER: apply_to_order((struct oriel_order *)call); break;
    case ORIEL_CALL_LOCK:
        if (((struct oriel_lock_call *)call)->op == ORIEL_LOCK_CLEAR) quiet_all(call);
        break;
    case ORIEL_CALL_COLLECTIVE:
        if (((struct oriel_collective *)call)->op == ORIEL_BARRIER) quiet_all(call);
        break;
    case ORIEL_CALL_HEAP:
    case ORIEL_CALL_FINALIZE: quiet_all(call); break;
    default: break;
    }
}
