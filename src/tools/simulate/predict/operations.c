#include "tools/simulate/predict/operations.h"

#include "contexts/context.h"
#include "contexts/remote_route.h"
#include "core/lock.h"
#include "tools/common/runtime.h"
#include "tools/simulate/predict/batches.h"
#include "tools/simulate/predict/cluster.h"
#include "tools/simulate/predict/figures.h"

enum { LOCAL_CALL_NS = 3, WORD_BYTES = 8 };

static unsigned streamed; /* small operations since the last call that waited */

/* ORIEL_AGGREGATE as start-up would choose it. */
static uint64_t aggregation(void) {
    uint64_t setting = oriel_runtime.settings->aggregate.value;
    if (setting != ORIEL_AUTO) return setting;
    return oriel_figures.rdma ? ORIEL_AGGREGATE_STREAMS : ORIEL_ON;
}

static bool joins_stream(void) {
    return aggregation() == ORIEL_AGGREGATE_STREAMS && ++streamed > ORIEL_OPERATIONS_TO_STREAM;
}

static uint64_t latency_ns(void) { return oriel_whole_ns(oriel_figures.latency); }

static bool is_remote(int pe) { return oriel_nominally_remote(oriel_runtime.job, pe); }

static struct oriel_timing locally(double duration_ns, uint64_t now_ns) {
    uint64_t end_ns = now_ns + oriel_whole_ns(duration_ns);
    return (struct oriel_timing){end_ns, end_ns, end_ns};
}

static struct oriel_timing by_channel(struct oriel_simulated_record record, uint64_t now_ns) {
    if (record.context->batching && record.urgency != ORIEL_SEND_NOW)
        record.urgency = ORIEL_SEND_LATER;
    uint64_t arrival_ns = oriel_batches_add(&record, &now_ns);
    return (struct oriel_timing){now_ns, arrival_ns, now_ns};
}

/* Without RDMA, a window's operation is a message like any other. */
static struct oriel_timing by_window(struct oriel_simulated_record record, uint64_t now_ns) {
    record.urgency = ORIEL_SEND_NOW;
    if (!oriel_figures.rdma) return by_channel(record, now_ns);
    int me = oriel_runtime.job->pe;
    uint64_t carried_ns = oriel_cluster_carry(me, record.pe, record.bytes, now_ns);
    if (record.reply_bytes)
        carried_ns =
            oriel_later(carried_ns, oriel_cluster_carry(record.pe, me, record.reply_bytes, now_ns));
    oriel_batches_note_completion(record.context, record.pe, carried_ns + 2 * latency_ns());
    now_ns += oriel_whole_ns(oriel_figures.overhead);
    return (struct oriel_timing){now_ns, carried_ns + latency_ns(), now_ns};
}

static void wait_for_answer(struct oriel_timing *timing) {
    streamed = 0;
    oriel_batches_send_all(&timing->works_until_ns);
    timing->returns_ns = oriel_later(timing->works_until_ns, timing->effect_ns + latency_ns());
}

/* A non-blocking fetch or get takes effect when its result is back. */
static void finish_fetch(struct oriel_timing *timing, enum oriel_mode mode) {
    if (mode == ORIEL_BLOCKING)
        wait_for_answer(timing);
    else
        timing->effect_ns += latency_ns();
}

static struct oriel_timing time_atomic(const struct oriel_atomic *a, bool signals,
                                       uint64_t now_ns) {
    const struct oriel_context *context = a->target.context;
    bool by_mpi = oriel_runtime.settings->atomics.value == ORIEL_ATOMICS_MPI &&
                  oriel_runtime.job->simulated_hosts && !context->group->shared_domain;
    if (!by_mpi && !is_remote(a->target.pe)) return locally(oriel_figures.atomic, now_ns);
    bool waits = a->fetch && a->mode == ORIEL_BLOCKING;
    bool gathers =
        aggregation() == ORIEL_ON || (!a->fetch && (context->batching || joins_stream()));
    struct oriel_simulated_record record = {context, a->target.pe, sizeof(struct oriel_word_record),
                                            a->fetch ? WORD_BYTES : 0,
                                            waits || !gathers ? ORIEL_SEND_NOW
                                            : signals         ? ORIEL_SEND_SIGNAL
                                                              : ORIEL_SEND_SOON};
    struct oriel_timing timing = (by_mpi && !gathers ? by_window : by_channel)(record, now_ns);
    if (a->fetch) finish_fetch(&timing, a->mode);
    return timing;
}

static struct oriel_timing time_remote_data(const struct oriel_transfer *t, uint64_t now_ns) {
    bool put = t->direction == ORIEL_PUT, waits = t->mode == ORIEL_BLOCKING;
    bool aggregates = aggregation() == ORIEL_ON;
    bool gathers = aggregates || (put && t->target.context->batching) ||
                   (oriel_is_streamable(t) && joins_stream());
    enum oriel_remote_route route = oriel_remote_route_of(t, aggregates, gathers);
    size_t bytes = t->blocks * t->block_bytes;
    struct oriel_simulated_record record = {
        t->target.context, t->target.pe, oriel_record_bytes(put && bytes > WORD_BYTES ? bytes : 0),
        put ? 0 : bytes, t->signal ? ORIEL_SEND_LATER : ORIEL_SEND_SOON};
    if (route == ORIEL_REMOTE_BULK || (!put && waits) || !gathers) record.urgency = ORIEL_SEND_NOW;
    struct oriel_timing timing =
        (route == ORIEL_REMOTE_WINDOW ? by_window : by_channel)(record, now_ns);
    bool holds_source = waits && bytes > ORIEL_MAX_CHANNEL_BYTES;
    if (!put)
        finish_fetch(&timing, t->mode);
    else if (route != ORIEL_REMOTE_CHANNEL && (t->signal || holds_source))
        wait_for_answer(&timing);
    return timing;
}

static struct oriel_timing time_transfer(const struct oriel_transfer *t, uint64_t now_ns) {
    double copy_ns = (double)(t->blocks * t->block_bytes) / oriel_figures.memory;
    struct oriel_timing data = t->blocks && is_remote(t->target.pe)
                                   ? time_remote_data(t, now_ns)
                                   : locally(LOCAL_CALL_NS + (double)t->blocks + copy_ns, now_ns);
    if (!t->signal) return data;
    struct oriel_timing signal = time_atomic(t->signal, true, data.returns_ns);
    signal.effect_ns = oriel_later(signal.effect_ns, data.effect_ns);
    return signal;
}

static uint64_t end_of_quiet(const struct oriel_call *call, uint64_t now_ns) {
    struct oriel_quiet_set set = oriel_call_quiets(call, oriel_runtime.default_context);
    if (set.team || set.all_contexts) return oriel_batches_quiet(NULL, -1, now_ns);
    if (set.context && !set.pes) return oriel_batches_quiet(set.context, -1, now_ns);
    for (size_t i = 0; set.context && i < set.pe_count; i++)
        now_ns = oriel_batches_quiet(
            set.context, oriel_pe_set_member(&set.context->members, set.pes[i]), now_ns);
    return now_ns;
}

static struct oriel_timing time_wait(const struct oriel_call *call, uint64_t now_ns) {
    streamed = 0;
    oriel_batches_send_all(&now_ns);
    now_ns += LOCAL_CALL_NS;
    uint64_t end_ns = end_of_quiet(call, now_ns);
    const struct oriel_context_call *on_context = (const void *)call;
    if (call->kind == ORIEL_CALL_CONTEXT && on_context->op == ORIEL_CONTEXT_DESTROY)
        oriel_batches_forget(on_context->context);
    return (struct oriel_timing){now_ns, end_ns, end_ns};
}

/* Each lock call is a fetching atomic on the lock's home. */
static struct oriel_timing time_lock(const struct oriel_lock_call *lock, uint64_t now_ns) {
    uint64_t ticket;
    int home = oriel_lock_home_among(lock->place, oriel_runtime.job->npes);
    struct oriel_atomic atomic = {.target = {.context = lock->context, .pe = home},
                                  .fetch = &ticket};
    return time_atomic(&atomic, false, time_wait(&lock->call, now_ns).returns_ns);
}

struct oriel_timing oriel_time_operation(const struct oriel_call *call, uint64_t now_ns) {
    const struct oriel_atomic *atomic = (const void *)call;
    const struct oriel_order *order = (const void *)call;
    if (call->kind == ORIEL_CALL_TRANSFER) return time_transfer((const void *)call, now_ns);
    if (call->kind == ORIEL_CALL_ATOMIC)
        return time_atomic(atomic, atomic->op == ORIEL_AMO_SWAP, now_ns);
    if (call->kind == ORIEL_CALL_LOCK) return time_lock((const void *)call, now_ns);
    if (call->kind != ORIEL_CALL_ORDER || order->op != ORIEL_FENCE) return time_wait(call, now_ns);
    /* Only the channel keeps its own order. */
    if (aggregation() != ORIEL_ON) {
        oriel_batches_send_all(&now_ns);
        uint64_t end_ns = oriel_batches_quiet(order->context, -1, now_ns);
        return (struct oriel_timing){now_ns, end_ns, end_ns};
    }
    oriel_batches_fence(order->context);
    return locally(LOCAL_CALL_NS, now_ns);
}
