/* What each point-to-point call reads, writes, completes and observes. */
#include "check/races/races.h"

#include "base/errors.h"
#include "check/chaos.h"
#include "check/locks.h"
#include "check/races/buffers.h"
#include "check/races/calls.h"
#include "check/races/local.h"
#include "check/races/modules.h"
#include "check/races/order.h"
#include "contexts/route.h"
#include "core/conditions.h"

#include <stdlib.h>

/* A non-blocking fetch observes its word only when it completes. */
struct fetch {
    struct oriel_target target;
    size_t bytes;
};

enum { MOST_FETCHES = 4096 };

static struct fetch *fetches;
static size_t fetch_count;
static struct oriel_transfer last_get;

bool oriel_races_start(const struct oriel_call *call) {
    if (!oriel_history_start(call)) return false;
    fetches = oriel_allocate(MOST_FETCHES, sizeof *fetches);
    fetch_count = 0;
    oriel_order_start();
    oriel_shadow_start();
    oriel_modules_start(oriel_local_check_instrumented, oriel_local_cells);
    return true;
}

void oriel_races_stop(void) {
    if (!oriel_history) return;
    oriel_history_lock();
    oriel_modules_stop();
    oriel_buffers_stop();
    oriel_history_unlock();
    oriel_order_stop();
    oriel_history_stop(oriel_modules_exist());
    free(fetches);
}

void oriel_races_unseen_sync(void) {
    if (oriel_history && !(oriel_history->unseen & ORIEL_UNSEEN_SYNC))
        oriel_history->unseen |= ORIEL_UNSEEN_SYNC;
}

void oriel_races_pointer_taken(void) {
    if (!oriel_history) return;
    oriel_history->pointers_taken = true;
    if (!oriel_modules_exist()) oriel_history->unseen |= ORIEL_UNSEEN_FLAGS;
    oriel_modules_cover_mates();
}

static void observe_fetch(const struct fetch *fetch) {
    oriel_shadow_observe(fetch->target.pe, fetch->target.place, fetch->bytes, NULL);
}

static void quiet(const struct oriel_context *context, int pe) {
    oriel_order_quiet(context, pe);
    oriel_buffers_prune();
}

/* This follows the real quiet, when the fetches have surely been made. */
static void observe_fetches(const struct oriel_context *context, int pe) {
    size_t kept = 0;
    for (size_t i = 0; i < fetch_count; i++) {
        const struct oriel_target *target = &fetches[i].target;
        if (target->context == context && (pe < 0 || target->pe == pe))
            observe_fetch(&fetches[i]);
        else
            fetches[kept++] = fetches[i];
    }
    fetch_count = kept;
}

static void record_atomic(const struct oriel_atomic *atomic, struct oriel_site site,
                          oriel_access_id payload) {
    const struct oriel_target *target = &atomic->target;
    bool blocking = atomic->fetch && atomic->mode == ORIEL_BLOCKING;
    struct oriel_operation operation = {site, target->context, target->pe, atomic->type, blocking,
                                        true, payload != 0};
    struct oriel_shadow_access access = {.record = oriel_order_issue(&operation),
                                         .kind = atomic->op == ORIEL_AMO_FETCH
                                                     ? ORIEL_ACCESS_ATOMIC_READ
                                                     : ORIEL_ACCESS_ATOMIC_WRITE,
                                         .at_target = true,
                                         .pe = target->pe,
                                         .place = target->place,
                                         .block_bytes = oriel_type_size(atomic->type),
                                         .blocks = 1};
    struct oriel_access_record *record = oriel_history_find(access.record);
    if (payload) record->payload = payload;
    oriel_shadow_check(&access);
    if (blocking) oriel_order_arrived(record);
    if (blocking || !atomic->fetch) return;

    if (fetch_count < MOST_FETCHES)
        fetches[fetch_count++] = (struct fetch){*target, access.block_bytes};
    else
        oriel_races_unseen_sync();
    operation.obeys_fence = false;
    access.record = oriel_order_issue(&operation);
    access.kind = ORIEL_ACCESS_WRITE;
    access.at_target = false;
    oriel_local_check(access, atomic->fetch);
}

/* Whether a put would leave the target as this PE's earlier puts will. Unlocks for a while. */
static bool changes_nothing(const struct oriel_transfer *put, size_t from_byte) {
    struct oriel_transfer get = *put;
    char *there = oriel_allocate(put->blocks, put->block_bytes);
    get.direction = ORIEL_GET;
    get.mode = ORIEL_BLOCKING;
    get.local = there;
    get.local_stride = put->block_bytes;
    get.signal = NULL;
    oriel_history_unlock();
    oriel_chaos_complete(&put->call, put->target.context);
    oriel_route_quiet(&put->call, put->target.context);
    oriel_route_transfer(&get.call);
    bool same = true;
    size_t skipped = from_byte % put->block_bytes;
    for (size_t i = from_byte / put->block_bytes; same && i < put->blocks; i++, skipped = 0)
        same = !memcmp(there + i * put->block_bytes + skipped,
                       (char *)put->local + i * put->local_stride + skipped,
                       put->block_bytes - skipped);
    free(there);
    oriel_history_lock();
    return same;
}

/* A loop that sends the same bytes again, as benchmarks do, has one outcome in any order. */
static void check_put_target(const struct oriel_transfer *put, struct oriel_shadow_access access) {
    access.repeats = ORIEL_REPEATS_STOP;
    size_t done = oriel_shadow_check(&access);
    if (done == put->blocks * put->block_bytes) return;
    access.repeats = changes_nothing(put, done) ? ORIEL_REPEATS_HARMLESS : ORIEL_REPEATS_RACE;
    size_t block = done / put->block_bytes, skipped = done % put->block_bytes;
    struct oriel_shadow_access rest_of_block = access;
    rest_of_block.place.offset += block * access.stride + skipped;
    rest_of_block.block_bytes -= skipped;
    rest_of_block.blocks = 1;
    oriel_shadow_check(&rest_of_block);
    access.place.offset += (block + 1) * access.stride;
    access.blocks -= block + 1;
    oriel_shadow_check(&access);
}

static bool repeats_last_get(const struct oriel_transfer *get) {
    bool same = get->local == last_get.local && get->target.address == last_get.target.address &&
                get->target.pe == last_get.target.pe && get->block_bytes == last_get.block_bytes;
    last_get = *get;
    return same;
}

static oriel_access_id record_data(const struct oriel_transfer *transfer) {
    const struct oriel_target *target = &transfer->target;
    bool put = transfer->direction == ORIEL_PUT, blocking = transfer->mode == ORIEL_BLOCKING;
    struct oriel_operation operation = {.site = transfer->call.site,
                                        .context = target->context,
                                        .target = target->pe,
                                        .complete = blocking && !put,
                                        .obeys_fence = put,
                                        .alone = transfer->signal != NULL};
    struct oriel_shadow_access remote = {.record = oriel_order_issue(&operation),
                                         .kind = put ? ORIEL_ACCESS_WRITE : ORIEL_ACCESS_READ,
                                         .at_target = true,
                                         .pe = target->pe,
                                         .place = target->place,
                                         .block_bytes = transfer->block_bytes,
                                         .blocks = transfer->blocks,
                                         .stride = transfer->remote_stride};
    struct oriel_shadow_access local = remote;
    local.kind = put ? ORIEL_ACCESS_READ : ORIEL_ACCESS_WRITE;
    local.at_target = false;
    local.stride = transfer->local_stride;
    if (!put && !blocking && repeats_last_get(transfer)) local.repeats = ORIEL_REPEATS_HARMLESS;

    size_t extent = (local.blocks - 1) * local.stride + local.block_bytes;
    if (!blocking || oriel_local_matters(transfer->local, extent, local.kind)) {
        /* A blocking put has read its source before another PE can see it arrive. */
        struct oriel_operation reading = {
            .site = operation.site, .target = oriel_job.pe, .complete = true, .obeys_fence = true};
        if (put && blocking) local.record = oriel_order_issue(&reading);
        oriel_local_check(local, transfer->local);
    }
    if (put)
        check_put_target(transfer, remote);
    else
        oriel_shadow_check(&remote);
    return remote.record;
}

static void record_transfer(const struct oriel_transfer *transfer) {
    /* Loops over all PEs often copy a PE's own part onto itself. */
    bool onto_itself = transfer->target.pe == oriel_job.pe &&
                       transfer->target.address == transfer->local &&
                       (transfer->blocks == 1 || transfer->local_stride == transfer->remote_stride);
    bool moves_data = transfer->blocks && transfer->block_bytes && !onto_itself;
    oriel_access_id payload = moves_data ? record_data(transfer) : 0;
    if (transfer->signal) record_atomic(transfer->signal, transfer->call.site, payload);
}

/* An implementation may keep a lock's state in any PE's copy, so all of them are in use. */
static void record_lock(const struct oriel_lock_call *lock, enum oriel_access_kind kind) {
    struct oriel_operation operation = {
        .site = lock->call.site, .complete = true, .obeys_fence = true};
    struct oriel_shadow_access access = {.record = oriel_order_issue(&operation),
                                         .kind = kind,
                                         .place = lock->place,
                                         .block_bytes = lock->bytes,
                                         .blocks = 1};
    for (access.pe = 0; access.pe < oriel_job.npes; access.pe++) oriel_shadow_check(&access);
    oriel_order_count_pending(kind == ORIEL_ACCESS_LOCK_HOLD ? 1 : -1);
}

/* Calls `act` with each context and PE, or -1 for all PEs, that the call completes. */
static void for_each_quieted(const struct oriel_call *call,
                             void (*act)(const struct oriel_context *, int)) {
    struct oriel_quiet_set set = oriel_call_quiets(call, &oriel_default_context);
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
    for (const struct oriel_context *busy; team && (busy = oriel_order_busy_context(team));)
        complete(busy, -1);
}

static void record_fence(const struct oriel_context *context) {
    if (oriel_history->unseen & ORIEL_UNSEEN_FLAGS)
        quiet(context, -1);
    else
        oriel_order_fence(context);
}

void oriel_races_before(const struct oriel_call *call) {
    if (!oriel_history || call->kind == ORIEL_CALL_CONDITION) return;
    const struct oriel_lock_call *lock = (const void *)call;
    const struct oriel_order *order = (const void *)call;
    oriel_history_lock();
    if (call->kind == ORIEL_CALL_TRANSFER) {
        record_transfer((const void *)call);
    } else if (call->kind == ORIEL_CALL_ATOMIC) {
        record_atomic((const void *)call, call->site, 0);
    } else if (call->kind == ORIEL_CALL_ORDER && order->op == ORIEL_FENCE) {
        record_fence(order->context);
    } else if (call->kind == ORIEL_CALL_LOCK && lock->op == ORIEL_LOCK_CLEAR) {
        oriel_calls_complete(call);
        record_lock(lock, ORIEL_ACCESS_LOCK_RELEASE);
    } else {
        for_each_quieted(call, quiet);
    }
    oriel_history_unlock();
}

static bool holds(const struct oriel_condition *condition, size_t index) {
    size_t size = oriel_type_size(condition->type), at = index * size;
    uint64_t value = condition->values
                         ? oriel_read_word((const char *)condition->values + at, condition->type)
                         : condition->value;
    uint64_t word = oriel_read_word((const char *)condition->words + at, condition->type);
    return oriel_compare(word, condition->cmp, value, condition->type);
}

static void observe_word(const struct oriel_condition *condition, size_t index) {
    size_t size = oriel_type_size(condition->type);
    struct oriel_place place = {condition->place.segment, condition->place.offset + index * size};
    oriel_shadow_observe(oriel_job.pe, place, size, &condition->call.site);
}

/* A wait for any or some observes only the words that it names. A test that fails observes its
 * words too, as in a loop that runs while a flag equals zero. */
static void observe_condition(const struct oriel_condition *condition) {
    bool failed = condition->result == (condition->quantifier == ORIEL_ANY ? SIZE_MAX : 0);
    if (failed || condition->quantifier == ORIEL_ALL) {
        for (size_t i = 0; i < condition->count; i++) {
            if (condition->status && condition->status[i]) continue;
            if (!failed || !holds(condition, i)) observe_word(condition, i);
        }
    } else if (condition->quantifier == ORIEL_ANY) {
        observe_word(condition, condition->result);
    } else {
        for (size_t i = 0; i < condition->result; i++)
            observe_word(condition, condition->indices[i]);
    }
}

void oriel_races_after(const struct oriel_call *call) {
    if (!oriel_history || call->kind == ORIEL_CALL_TRANSFER) return;
    const struct oriel_atomic *atomic = (const void *)call;
    const struct oriel_lock_call *lock = (const void *)call;
    if (call->kind == ORIEL_CALL_ATOMIC && (!atomic->fetch || atomic->mode != ORIEL_BLOCKING))
        return;
    oriel_history_lock();
    if (call->kind == ORIEL_CALL_ATOMIC) {
        observe_fetch(&(struct fetch){atomic->target, oriel_type_size(atomic->type)});
    } else if (call->kind == ORIEL_CALL_CONDITION) {
        observe_condition((const void *)call);
    } else if (call->kind == ORIEL_CALL_ORDER || call->kind == ORIEL_CALL_CONTEXT) {
        for_each_quieted(call, observe_fetches);
    } else if (call->kind == ORIEL_CALL_LOCK && oriel_lock_was_taken(lock)) {
        oriel_shadow_observe(0, lock->place, lock->bytes, NULL);
        record_lock(lock, ORIEL_ACCESS_LOCK_HOLD);
    }
    oriel_history_unlock();
}
