#include "contexts/route.h"

#include "base/hooks.h"
#include "base/progress.h"
#include "base/segments.h"
#include "contexts/remote_route.h"
#include "direct/access.h"
#include "mpi-backend/capabilities.h"
#include "net/operations.h"

enum route {
    DIRECT = ORIEL_ROUTE_DIRECT,
    CHANNEL = ORIEL_ROUTE_CHANNEL,
    WINDOW = ORIEL_ROUTE_WINDOW,
    BULK = ORIEL_REMOTE_BULK /* tools count it as the channel, whose records start it */
};

static bool may_stream(const struct oriel_transfer *t) {
    return oriel_job.aggregates_streams && oriel_is_streamable(t);
}

static bool in_session(const struct oriel_context *context) {
    return atomic_load_explicit(&context->batching, memory_order_relaxed);
}

/* Whether the caller is a task whose worker MPI would block. A task that waits on the channel can
 * be suspended instead. */
static bool task_needs_channel(void) {
    return oriel_mpi_capabilities().transfers_block && oriel_job.served &&
           oriel_hooks_can_suspend();
}

static enum route route_of_transfer(const struct oriel_transfer *t) {
    if (oriel_mapped(t->target.place, t->target.pe)) return DIRECT;
    if (!oriel_job.served) return WINDOW;
    bool put = t->direction == ORIEL_PUT;
    bool gathers = oriel_job.aggregates || (put && in_session(t->target.context)) ||
                   (may_stream(t) && oriel_is_streaming(&t->target.context->streaming));
    return (enum route)oriel_remote_route_of(t, oriel_job.aggregates, gathers);
}

/* CPU atomics and MPI's lose each other's updates, so a word gets one kind in each domain. */
static enum route route_of_atomic(const struct oriel_atomic *a) {
    const struct oriel_target *target = &a->target;
    bool by_cpu = oriel_segments[target->place.segment].cpu_atomics;
    if ((by_cpu || target->context->group->shared_domain) &&
        oriel_mapped(target->place, target->pe))
        return DIRECT;
    bool fetches_own = a->fetch && target->pe == oriel_job.pe;
    if (by_cpu || (oriel_job.aggregates && !fetches_own)) return CHANNEL;
    if (!oriel_job.served) return WINDOW;
    if (!a->fetch &&
        (in_session(target->context) || oriel_is_streaming(&target->context->streaming)))
        return CHANNEL;
    bool must_not_block = (a->fetch && a->mode == ORIEL_NONBLOCKING) || oriel_hooks_can_suspend();
    return (must_not_block && oriel_mpi_capabilities().atomics_block) || task_needs_channel()
               ? CHANNEL
               : WINDOW;
}

enum oriel_route oriel_route_of(const struct oriel_call *call) {
    const struct oriel_transfer *t = (const void *)call;
    const struct oriel_atomic *a = (const void *)call;
    if (oriel_nominally_remote(&oriel_job,
                               call->kind == ORIEL_CALL_ATOMIC ? a->target.pe : t->target.pe))
        return ORIEL_ROUTE_CHANNEL;
    if (call->kind == ORIEL_CALL_ATOMIC) return (enum oriel_route)route_of_atomic(a);
    if (t->blocks == 0) return (enum oriel_route)(t->signal ? route_of_atomic(t->signal) : DIRECT);
    enum route route = route_of_transfer(t);
    return (enum oriel_route)(route == BULK ? CHANNEL : route);
}

static enum oriel_urgency urgency_on(const struct oriel_context *context, bool signal) {
    if (in_session(context)) return ORIEL_SEND_LATER;
    if (!oriel_job.aggregates && !context->streaming.on) return ORIEL_SEND_NOW;
    return signal ? ORIEL_SEND_SIGNAL : ORIEL_SEND_SOON;
}

static void flush_windows(const struct oriel_call *call, struct oriel_context *context, int pe) {
    int last = oriel_completion_last_target(&context->completion);
    if (last == ORIEL_ANY_PE) return;
    if (task_needs_channel()) /* so that the flush will have little to wait for */
        oriel_operations_round_trip(call, &context->stream, pe == ORIEL_ANY_PE ? last : pe);
    oriel_completion_flush(call, &context->completion, pe);
}

static void complete_on(const struct oriel_call *call, struct oriel_context *context, int pe) {
    oriel_streaming_reset(&context->streaming);
    oriel_channel_quiet(call, &oriel_operations, &context->stream, pe);
    oriel_bulk_quiet(call, &context->bulk, pe);
    flush_windows(call, context, pe);
}

/* A fence waits for nothing itself, so the next operation enforces it. The channel keeps its own
 * order. In every other case, what came before the fence must be complete at this target first. */
static void obey_fence(const struct oriel_call *call, const struct oriel_target *target,
                       enum route route) {
    struct oriel_context *context = target->context;
    if (route != CHANNEL)
        oriel_channel_quiet_fenced(call, &oriel_operations, &context->stream, target->pe);
    if (context->bulk.unfinished > 0) oriel_bulk_quiet_fenced(call, &context->bulk, target->pe);
    if (oriel_completion_fenced_for(&context->completion, target->pe))
        /* Flush all targets: their round trips overlap, so that costs little more than one. */
        flush_windows(call, context, ORIEL_ANY_PE);
}

/* The short path stays shut while anything is unfinished in a window, such as a stream's first
 * operations. A stream that has lasted this long can afford the flush. */
static uint64_t before_streamable(const struct oriel_call *call, struct oriel_context *context) {
    enum { OPERATIONS_A_FLUSH = 512 };
    struct oriel_streaming *streaming = &context->streaming;
    uint64_t began_ns = oriel_streaming_before(streaming, &context->stream.pace);
    if (streaming->on && streaming->operations % OPERATIONS_A_FLUSH == 0)
        flush_windows(call, context, ORIEL_ANY_PE);
    return began_ns;
}

/* Comes after the operation has been issued. */
static void note_unfinished(const struct oriel_target *target) {
    bool mapped =
        target->pe == oriel_job.pe || oriel_mapped((struct oriel_place){ORIEL_HEAP, 0}, target->pe);
    unsigned flags = ORIEL_UNFINISHED | (mapped ? ORIEL_UNFINISHED_ON_HOST : 0);
    if ((target->context->unfinished & flags) != flags) target->context->unfinished |= flags;
}

static void transfer_directly(const struct oriel_transfer *t) {
    char *remote = oriel_mapped(t->target.place, t->target.pe);
    if (t->direction == ORIEL_PUT)
        oriel_direct_copy_strided(remote, t->remote_stride, t->local, t->local_stride,
                                  t->block_bytes, t->blocks);
    else
        oriel_direct_copy_strided(t->local, t->local_stride, remote, t->remote_stride,
                                  t->block_bytes, t->blocks);
    if (t->direction == ORIEL_GET && t->mode == ORIEL_BLOCKING) oriel_direct_acquire();
    if (!oriel_job.served) oriel_progress_now_and_then();
}

static void transfer_by_window(const struct oriel_transfer *t) {
    struct oriel_context *context = t->target.context;
    bool flushes = t->signal || (oriel_transfer_waits(t) && task_needs_channel());
    oriel_completion_transfer(&context->completion, t, flushes ? ORIEL_NONBLOCKING : t->mode);
    if (flushes) flush_windows(&t->call, context, t->target.pe);
}

static void transfer_in_bulk(const struct oriel_transfer *t) {
    struct oriel_bulk_owner *owner = &t->target.context->bulk;
    oriel_bulk_transfer(owner, t);
    if (t->signal) oriel_bulk_quiet(&t->call, owner, t->target.pe);
}

/* Each large block of a strided transfer goes as a transfer of its own, and all overlap. */
static void transfer_each_block(enum route route, const struct oriel_transfer *t) {
    struct oriel_context *context = t->target.context;
    struct oriel_transfer block = *t;
    block.blocks = 1;
    block.mode = ORIEL_NONBLOCKING;
    for (size_t i = 0; i < t->blocks; i++) {
        block.local = (char *)t->local + i * t->local_stride;
        block.target.place.offset = t->target.place.offset + i * t->remote_stride;
        if (route == BULK)
            oriel_bulk_transfer(&context->bulk, &block);
        else
            oriel_operations_transfer(&context->stream, &block, urgency_on(context, false));
    }
    if (t->mode == ORIEL_NONBLOCKING) return;
    if (route == BULK)
        oriel_bulk_quiet(&t->call, &context->bulk, t->target.pe);
    else if (t->direction == ORIEL_GET)
        oriel_channel_quiet(&t->call, &oriel_operations, &context->stream, t->target.pe);
}

static void transfer_by(enum route route, const struct oriel_transfer *t) {
    if (route == DIRECT) {
        transfer_directly(t);
        return;
    }
    struct oriel_context *context = t->target.context;
    uint64_t began_ns = may_stream(t) ? before_streamable(&t->call, context) : 0;
    obey_fence(&t->call, &t->target, route);
    if (route != WINDOW && t->blocks > 1 && t->block_bytes > ORIEL_MAX_CHANNEL_BYTES)
        transfer_each_block(route, t);
    else if (route == CHANNEL)
        oriel_operations_transfer(&context->stream, t,
                                  t->signal ? ORIEL_SEND_LATER : urgency_on(context, false));
    else if (route == BULK)
        transfer_in_bulk(t);
    else
        transfer_by_window(t);
    note_unfinished(&t->target);
    oriel_streaming_after(&context->streaming, began_ns);
}

ORIEL_INLINE void atomic_directly(const struct oriel_atomic *a) {
    size_t size = oriel_type_size(a->type);
    uint64_t old = oriel_direct_atomic(oriel_mapped(a->target.place, a->target.pe), a->op, size,
                                       a->operand, a->compare);
    if (a->fetch) oriel_store_bits(a->fetch, old, size);
}

/* Programs expect a context's atomics on a word to happen in order, even with no fence. Each route
 * keeps that order by itself, so an atomic waits only for those that took the other route. */
static void complete_other_routes_atomics(const struct oriel_atomic *a, enum route route) {
    struct oriel_context *context = a->target.context;
    int pe = a->target.pe;
    if (oriel_job.aggregates) {
        /* Only a fetch from this PE takes the window. The channel's later atomics end as calls by
         * this PE on the same window, which MPI keeps behind it. */
        if (route == WINDOW) oriel_channel_quiet(&a->call, &oriel_operations, &context->stream, pe);
    } else if (route == CHANNEL) {
        if (oriel_completion_has_atomics_for(&context->completion, pe))
            flush_windows(&a->call, context, ORIEL_ANY_PE);
    } else if (context->stream.batches > 0) {
        oriel_channel_quiet_up_to(&a->call, &oriel_operations, &context->stream, pe,
                                  context->last_atomic_batch);
    }
}

static void atomic_by_channel(const struct oriel_atomic *a, bool signal) {
    struct oriel_context *context = a->target.context;
    oriel_operations_atomic(&context->stream, a, urgency_on(context, signal));
    if (oriel_job.aggregates) return;
    uint64_t opened = oriel_channel_opened(&oriel_operations), last = context->last_atomic_batch;
    while (last < opened &&
           !atomic_compare_exchange_weak(&context->last_atomic_batch, &last, opened))
        continue;
}

static void atomic_by(enum route route, const struct oriel_atomic *a, bool signal) {
    struct oriel_context *context = a->target.context;
    if (route == DIRECT) {
        atomic_directly(a);
        return;
    }
    bool streamable = oriel_job.aggregates_streams && !a->fetch;
    uint64_t began_ns = streamable ? before_streamable(&a->call, context) : 0;
    obey_fence(&a->call, &a->target, route);
    complete_other_routes_atomics(a, route);
    if (route == CHANNEL)
        atomic_by_channel(a, signal);
    else
        oriel_completion_atomic(&context->completion, a);
    if (a->mode == ORIEL_NONBLOCKING) note_unfinished(&a->target);
    oriel_streaming_after(&context->streaming, began_ns);
}

void oriel_route_transfer(struct oriel_call *call) {
    const struct oriel_transfer *t = (struct oriel_transfer *)call;
    enum route route = t->blocks > 0 ? route_of_transfer(t) : DIRECT;
    if (t->blocks > 0) transfer_by(route, t);
    if (!t->signal) return;
    enum route signal_route = route_of_atomic(t->signal);
    if (route == CHANNEL && signal_route != CHANNEL)
        oriel_channel_quiet(call, &oriel_operations, &t->target.context->stream, t->target.pe);
    oriel_direct_fence();
    atomic_by(signal_route, t->signal, true);
}

void oriel_route_atomic(struct oriel_call *call) {
    const struct oriel_atomic *a = (struct oriel_atomic *)call;
    /* Where every PE maps the segment, there is no route to choose. */
    if (oriel_segments[a->target.place.segment].mapped_by_all)
        atomic_directly(a);
    else
        atomic_by(route_of_atomic(a), a, a->op == ORIEL_AMO_SWAP);
}

void oriel_route_complete_unfinished(const struct oriel_call *call, struct oriel_context *context) {
    /* Add ORIEL_COMPLETING before clearing the flags. Otherwise another thread's quiet could find
     * no flag, and return while the operations are still under way. */
    context->unfinished += ORIEL_COMPLETING;
    context->unfinished &= ~(unsigned)(ORIEL_UNFINISHED | ORIEL_UNFINISHED_ON_HOST);
    complete_on(call, context, ORIEL_ANY_PE);
    context->unfinished -= ORIEL_COMPLETING;
}

/* A put to a mapped PE is a store, so NOSTORE can skip the fence only where there are none. */
static void publish_stores(const struct oriel_context *context) {
    if (!(context->options & SHMEM_CTX_NOSTORE) || oriel_segments[ORIEL_HEAP].reach)
        oriel_direct_quiet();
}

void oriel_route_quiet(const struct oriel_call *call, struct oriel_context *context) {
    oriel_route_complete(call, context);
    publish_stores(context);
}

/* Operations on this host's PEs must complete now, because the next one may be a plain store, which
 * never checks for an earlier fence. */
static void fence(const struct oriel_call *call, struct oriel_context *context) {
    if (context->unfinished & ~(unsigned)ORIEL_UNFINISHED) oriel_route_complete(call, context);
    oriel_stream_fence(&context->stream);
    oriel_bulk_fence(&context->bulk);
    oriel_completion_fence(&context->completion);
}

void oriel_route_order(struct oriel_call *call) {
    const struct oriel_order *order = (struct oriel_order *)call;
    struct oriel_context *context = order->context;
    if (order->op == ORIEL_FENCE) fence(call, context);
    if (order->op == ORIEL_QUIET) oriel_route_complete(call, context);
    for (size_t i = 0; order->op == ORIEL_PE_QUIET && context->unfinished && i < order->pe_count;
         i++)
        complete_on(call, context, oriel_pe_set_member(&context->members, order->pes[i]));
    publish_stores(context);
}
