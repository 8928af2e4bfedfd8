/* What each point-to-point call reads, writes, completes and observes. */
#include "tools/check/races/races.h"

#include "base/errors.h"
#include "core/conditions.h"
#include "tools/check/chaos/chaos.h"
#include "tools/check/misuse/locks.h"
#include "tools/check/races/actors.h"
#include "tools/check/races/buffers.h"
#include "tools/check/races/calls.h"
#include "tools/check/races/judge.h"
#include "tools/check/races/local.h"
#include "tools/check/races/lost_messages.h"
#include "tools/check/races/milestones.h"
#include "tools/check/races/pending.h"
#include "tools/check/report/unchecked.h"
#include "tools/common/runtime.h"
#include "tools/common/symbols/lines.h"

#include <stdlib.h>

/* A non-blocking fetch observes its word only when it completes. */
struct fetch {
    struct oriel_link link;
    struct oriel_target target;
    size_t bytes;
};

enum { MOST_FETCHES = 1 << 20 };

static pthread_mutex_t fetches_mutex = PTHREAD_MUTEX_INITIALIZER;
static struct oriel_list fetches;
static atomic_int fetch_count, held_locks;

void oriel_calls_stop(void) {
    while (fetches.first) free(oriel_list_remove(&fetches, fetches.first));
    fetch_count = held_locks = 0;
}

bool oriel_calls_pending(void) { return held_locks || oriel_pending_exists(); }

static void quiet(const struct oriel_context *context, int pe) {
    oriel_buffers_quiet(oriel_pending_quiet(context, pe), pe);
}

static void expect_fetch(const struct oriel_atomic *atomic) {
    if (fetch_count >= MOST_FETCHES) {
        oriel_unchecked(
            "races with complete operations: a PE had over a million unfinished fetches",
            atomic->call.site.caller);
        oriel_host_flags->unseen |= ORIEL_UNSEEN_SYNC;
        return;
    }
    struct fetch *fetch = oriel_allocate(1, sizeof *fetch);
    *fetch = (struct fetch){.target = atomic->target, .bytes = oriel_type_size(atomic->type)};
    pthread_mutex_lock(&fetches_mutex);
    oriel_list_append(&fetches, &fetch->link);
    fetch_count++;
    pthread_mutex_unlock(&fetches_mutex);
}

/* This follows the real quiet, when the fetches have surely been made. */
static void observe_fetches(const struct oriel_context *context, int pe) {
    if (!fetch_count) return;
    struct oriel_list done = {0};
    pthread_mutex_lock(&fetches_mutex);
    for (struct fetch *fetch = fetches.first, *next; fetch; fetch = next) {
        next = fetch->link.next;
        if (fetch->target.context != context || (pe >= 0 && fetch->target.pe != pe)) continue;
        oriel_list_append(&done, oriel_list_remove(&fetches, fetch));
        fetch_count--;
    }
    pthread_mutex_unlock(&fetches_mutex);
    for (struct fetch *fetch; (fetch = oriel_list_remove(&done, done.first)); free(fetch))
        oriel_judge_observe(fetch->target.pe, fetch->target.place, fetch->bytes, NULL);
}

static void record_atomic(const struct oriel_atomic *atomic, struct oriel_site site,
                          oriel_record_id payload) {
    const struct oriel_target *target = &atomic->target;
    bool blocking = atomic->fetch && atomic->mode == ORIEL_BLOCKING;
    struct oriel_shadow_access remote = {
        .operation = oriel_operation_at(site, target->context, target->pe,
                                        atomic->op == ORIEL_AMO_FETCH ? ORIEL_ACCESS_ATOMIC_READ
                                                                      : ORIEL_ACCESS_ATOMIC_WRITE),
        .place = target->place,
        .block_bytes = oriel_type_size(atomic->type),
        .blocks = 1};
    struct oriel_shadow_access result = remote;
    remote.operation.type = atomic->type;
    remote.operation.payload = payload;
    remote.operation.complete = blocking;
    remote.operation.at_target = remote.operation.obeys_fence = remote.operation.one_word = true;
    if (!oriel_tool_is_constant(target->place)) oriel_judge_access(target->pe, &remote);
    if (blocking && (atomic->op == ORIEL_AMO_SWAP || atomic->op == ORIEL_AMO_COMPARE_SWAP))
        atomic_store_explicit(&oriel_own_history()->header->last_swap, remote.operation.issued,
                              memory_order_relaxed);
    if (blocking || !atomic->fetch) return;

    expect_fetch(atomic);
    result.operation.kind = ORIEL_ACCESS_WRITE;
    oriel_local_check(result, atomic->fetch);
}

/* Whether a put would leave the target as this PE's earlier puts will. */
static bool changes_nothing(const struct oriel_transfer *put, size_t from_byte) {
    struct oriel_transfer get = *put;
    char *there = oriel_allocate(put->blocks, put->block_bytes);
    get.direction = ORIEL_GET;
    get.mode = ORIEL_BLOCKING;
    get.local = there;
    get.local_stride = put->block_bytes;
    get.signal = NULL;
    oriel_chaos_complete(&put->call, put->target.context);
    oriel_tool_quiet(&put->call, put->target.context);
    oriel_runtime.perform(&get.call);
    oriel_runtime.notify((struct oriel_event){ORIEL_EVENT_DELAYED_PUTS, .get = &get});
    bool same = true;
    size_t skipped = from_byte % put->block_bytes;
    for (size_t i = from_byte / put->block_bytes; same && i < put->blocks; i++, skipped = 0)
        same = !memcmp(there + i * put->block_bytes + skipped,
                       (char *)put->local + i * put->local_stride + skipped,
                       put->block_bytes - skipped);
    free(there);
    return same;
}

/* Two unordered puts of the same bytes give the same result in either order. Benchmarks repeat puts
 * like that, so it is not reported. */
static void check_put_target(const struct oriel_transfer *put, struct oriel_shadow_access *access) {
    if (oriel_judge_until_repeat(put->target.pe, access)) return;
    if (changes_nothing(put, access->done)) access->passes |= ORIEL_PASS_OWN_WRITES;
    oriel_judge_access(put->target.pe, access);
}

static bool repeats_last_get(const struct oriel_transfer *get, oriel_stack_id stack) {
    static _Thread_local struct oriel_transfer last;
    static _Thread_local oriel_stack_id last_stack;
    bool same = get->local == last.local && get->target.address == last.target.address &&
                get->target.pe == last.target.pe && get->block_bytes == last.block_bytes &&
                oriel_same_line(stack, last_stack);
    last = *get;
    last_stack = stack;
    return same;
}

static oriel_record_id record_data(const struct oriel_transfer *transfer) {
    const struct oriel_target *target = &transfer->target;
    bool put = transfer->direction == ORIEL_PUT, blocking = transfer->mode == ORIEL_BLOCKING;
    struct oriel_shadow_access remote = {
        .operation = oriel_operation_at(transfer->call.site, target->context, target->pe,
                                        put ? ORIEL_ACCESS_WRITE : ORIEL_ACCESS_READ),
        .place = target->place,
        .block_bytes = transfer->block_bytes,
        .blocks = transfer->blocks,
        .stride = transfer->remote_stride};
    struct oriel_shadow_access local = remote;
    local.operation.kind = put ? ORIEL_ACCESS_READ : ORIEL_ACCESS_WRITE;
    local.operation.complete = blocking;
    /* A blocking put has read its source before another PE can see it arrive. */
    local.operation.obeys_fence = put && blocking;
    local.stride = transfer->local_stride;
    if (!put && !blocking && repeats_last_get(transfer, local.operation.stack))
        local.passes = ORIEL_PASS_OWN_WRITES;
    remote.operation.at_target = true;
    remote.operation.complete = blocking && !put;
    remote.operation.obeys_fence = put;
    remote.operation.one_word = transfer->blocks * transfer->block_bytes <= sizeof(uint64_t);
    remote.operation.alone = transfer->signal;

    if (blocking) oriel_local_check(local, transfer->local);
    if (put)
        check_put_target(transfer, &remote);
    else if (!oriel_tool_is_constant(target->place))
        oriel_judge_access(target->pe, &remote);
    if (put) local.operation.arrival = remote.record;
    if (!blocking) oriel_local_check(local, transfer->local);
    return remote.record;
}

static void record_transfer(const struct oriel_transfer *transfer) {
    /* A loop over all PEs often copies a PE's own part onto itself, which changes nothing and is no
     * race. */
    bool onto_itself = transfer->target.pe == oriel_runtime.job->pe &&
                       transfer->target.address == transfer->local &&
                       (transfer->blocks == 1 || transfer->local_stride == transfer->remote_stride);
    bool moves_data = transfer->blocks && transfer->block_bytes && !onto_itself;
    oriel_record_id payload = moves_data ? record_data(transfer) : 0;
    if (transfer->signal) record_atomic(transfer->signal, transfer->call.site, payload);
}

/* An implementation may keep a lock's state in any PE's copy, so all of them are in use. */
static void record_lock(const struct oriel_lock_call *lock, enum oriel_access_kind kind) {
    struct oriel_operation operation = oriel_operation_at(lock->call.site, NULL, 0, kind);
    operation.obeys_fence = true;
    for (; operation.target < oriel_runtime.job->npes; operation.target++)
        oriel_judge_access(operation.target,
                           &(struct oriel_shadow_access){.operation = operation,
                                                         .place = lock->place,
                                                         .block_bytes = lock->bytes,
                                                         .blocks = 1});
    bool takes = kind == ORIEL_ACCESS_LOCK_HOLD;
    held_locks += takes ? 1 : -1;
    oriel_milestone_pass(
        &(struct oriel_milestone){takes ? ORIEL_TOOK_LOCK : ORIEL_LEFT_LOCK, .place = lock->place},
        &lock->call);
}

/* Calls `act` with each context and PE, or -1 for all PEs, that the call completes. */
static void for_each_quieted(const struct oriel_call *call,
                             void (*act)(const struct oriel_context *, int)) {
    struct oriel_quiet_set set = oriel_call_quiets(call, oriel_runtime.default_context);
    if (!set.context) return;
    if (!set.pes) act(set.context, -1);
    for (size_t i = 0; set.pes && i < set.pe_count; i++)
        act(set.context, oriel_pe_set_member(&set.context->members, set.pes[i]));
}

static void complete(const struct oriel_context *context, int pe) {
    quiet(context, pe);
    observe_fetches(context, pe);
}

void oriel_calls_complete(const struct oriel_call *call) {
    for_each_quieted(call, complete);
    const struct oriel_team *team = oriel_call_quiets(call, NULL).team;
    if (team) oriel_pending_each_context(team, complete);
}

/* If the program can set a flag unseen, through shmem_ptr, any fence may be followed by one. The
 * fence then counts as a quiet, so that no false race is reported. */
static void record_fence(const struct oriel_context *context) {
    if (oriel_host_flags->unseen & ORIEL_UNSEEN_FLAGS)
        quiet(context, -1);
    else
        oriel_pending_fence(context);
}

void oriel_races_before(const struct oriel_call *call) {
    if (!oriel_host_flags) return;
    const struct oriel_lock_call *lock = (const void *)call;
    const struct oriel_order *order = (const void *)call;
    const struct oriel_message_call *message = (const void *)call;
    if (call->kind == ORIEL_CALL_TRANSFER) {
        record_transfer((const void *)call);
    } else if (call->kind == ORIEL_CALL_ATOMIC) {
        record_atomic((const void *)call, call->site, 0);
    } else if (call->kind == ORIEL_CALL_ORDER && order->op == ORIEL_FENCE) {
        record_fence(order->context);
    } else if (call->kind == ORIEL_CALL_LOCK && lock->op == ORIEL_LOCK_CLEAR) {
        oriel_calls_complete(call);
        record_lock(lock, ORIEL_ACCESS_LOCK_RELEASE);
    } else if (call->kind == ORIEL_CALL_MESSAGE && message->op == ORIEL_MESSAGE_SEND) {
        oriel_actor_send(message->pe);
    } else {
        for_each_quieted(call, quiet);
    }
}

static bool holds(const struct oriel_condition *condition, size_t index) {
    size_t size = oriel_type_size(condition->type), at = index * size;
    uint64_t value = condition->values
                         ? oriel_read_word((const char *)condition->values + at, condition->type)
                         : condition->value;
    uint64_t word = oriel_read_word((const char *)condition->words + at, condition->type);
    return oriel_compare(word, condition->cmp, value, condition->type);
}

/* `wait` is NULL for a test that has failed. */
static void observe_word(const struct oriel_condition *condition, size_t index,
                         struct oriel_milestone *wait) {
    size_t size = oriel_type_size(condition->type);
    struct oriel_place place = {condition->place.segment, condition->place.offset + index * size};
    if (wait) oriel_milestone_add_writes(wait, place);
    oriel_judge_observe(oriel_runtime.job->pe, place, size, &condition->call.site);
}

/* A wait for any or some observes only the words that it names. A test that fails observes its
 * words too, as in a loop that runs while a flag equals zero. */
static void observe_condition(const struct oriel_condition *condition) {
    bool failed = condition->result == (condition->quantifier == ORIEL_ANY ? SIZE_MAX : 0);
    struct oriel_milestone wait = {ORIEL_PASSED_WAIT, .place = condition->place,
                                   .bytes = condition->count * oriel_type_size(condition->type),
                                   .value = condition->value};
    if (failed || condition->quantifier == ORIEL_ALL) {
        for (size_t i = 0; i < condition->count; i++) {
            if (condition->status && condition->status[i]) continue;
            if (!failed || !holds(condition, i)) observe_word(condition, i, failed ? NULL : &wait);
        }
    } else if (condition->quantifier == ORIEL_ANY) {
        observe_word(condition, condition->result, &wait);
    } else {
        for (size_t i = 0; i < condition->result; i++)
            observe_word(condition, condition->indices[i], &wait);
    }
    if (failed) return;
    oriel_milestone_pass(&wait, &condition->call);
    oriel_lost_messages_check(&wait, condition->call.site);
}

void oriel_races_after(const struct oriel_call *call) {
    if (!oriel_host_flags) return;
    const struct oriel_atomic *atomic = (const void *)call;
    const struct oriel_lock_call *lock = (const void *)call;
    if (call->kind == ORIEL_CALL_ATOMIC && atomic->fetch && atomic->mode == ORIEL_BLOCKING) {
        oriel_judge_observe(atomic->target.pe, atomic->target.place, oriel_type_size(atomic->type),
                            NULL);
    } else if (call->kind == ORIEL_CALL_CONDITION) {
        observe_condition((const void *)call);
    } else if (call->kind == ORIEL_CALL_ORDER || call->kind == ORIEL_CALL_CONTEXT) {
        for_each_quieted(call, observe_fetches);
    } else if (call->kind == ORIEL_CALL_LOCK && oriel_lock_was_taken(lock)) {
        oriel_judge_observe(0, lock->place, lock->bytes, NULL);
        record_lock(lock, ORIEL_ACCESS_LOCK_HOLD);
    } else if (call->kind == ORIEL_CALL_MESSAGE &&
               ((const struct oriel_message_call *)call)->op == ORIEL_MESSAGE_QUIET) {
        oriel_actor_receive(-1);
    }
}
