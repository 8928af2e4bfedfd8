#include "contexts/batch.h"

#include "base/errors.h"
#include "base/job.h"
#include "base/wait.h"
#include "contexts/parcels.h"
#include "contexts/records.h"
#include "direct/access.h"

#include <stdlib.h>

enum {
    BINS = 64, /* targets whose numbers differ by a multiple of this take turns */
    BIN_BYTES = 32 << 10,
    MAX_BATCHED_PUT = 1024,
    MAX_AGE_NS = 200000,
};

struct bin {
    int pe;
    size_t used;
    uint64_t since_ns;
    char *records;
};

struct oriel_batch {
    struct oriel_batch *next;
    atomic_bool owned;
    atomic_bool busy; /* the progress thread sends from a batch too */
    atomic_int filled_bins;
    struct oriel_context *context;
    struct bin bins[BINS];
};

static struct oriel_batch *_Atomic batches;

static bool try_enter(struct oriel_batch *batch) {
    return !atomic_exchange_explicit(&batch->busy, true, memory_order_acquire);
}

static void leave(struct oriel_batch *batch) {
    atomic_store_explicit(&batch->busy, false, memory_order_release);
}

static struct oriel_batch *batch_of(struct oriel_context *context) {
    struct oriel_batch *batch = context->batch;
    if (batch) return batch;
    for (batch = batches; batch && atomic_exchange(&batch->owned, true);) batch = batch->next;
    if (!batch) {
        batch = oriel_allocate(1, sizeof *batch);
        batch->owned = true;
        while (!atomic_compare_exchange_weak(&batches, &batch->next, batch)) continue;
    }
    batch->context = context;
    struct oriel_batch *siblings = NULL;
    if (atomic_compare_exchange_strong(&context->batch, &siblings, batch)) return batch;
    batch->owned = false;
    return siblings;
}

static bool try_send(struct oriel_batch *batch, struct bin *bin) {
    if (bin->used == 0) return true;
    if (!oriel_parcel_try_send(batch->context, bin->pe, bin->records, bin->used)) return false;
    bin->used = 0;
    batch->filled_bins--;
    return true;
}

struct gathering {
    const struct oriel_target *target;
    struct oriel_record record;
    const void *data;
};

/* The batch is never held across a wait, where a handler or another task may need it. */
static inline bool try_gather(void *state) {
    const struct gathering *g = state;
    struct oriel_batch *batch = batch_of(g->target->context);
    struct bin *bin = &batch->bins[g->target->pe % BINS];
    size_t bytes = oriel_record_bytes(g->record.data_bytes);
    if (!try_enter(batch)) return false;
    bool room =
        (bin->pe == g->target->pe && bin->used + bytes <= BIN_BYTES) || try_send(batch, bin);
    if (room) {
        if (bin->used == 0) {
            if (!bin->records) bin->records = oriel_allocate(1, BIN_BYTES);
            bin->pe = g->target->pe;
            bin->since_ns = oriel_now_ns();
            batch->filled_bins++;
        }
        memcpy(bin->records + bin->used, &g->record, sizeof g->record);
        oriel_direct_copy(bin->records + bin->used + sizeof g->record, g->data,
                          g->record.data_bytes);
        bin->used += bytes;
    }
    leave(batch);
    return room;
}

static void gather(const struct oriel_call *call, const struct oriel_target *target,
                   struct oriel_record record, const void *data) {
    record.segment = (uint8_t)target->place.segment;
    record.offset = target->place.offset;
    oriel_wait_for(call, try_gather, &(struct gathering){target, record, data});
}

struct sending {
    struct oriel_batch *batch;
    int next_bin;
};

static bool try_send_all(void *state) {
    struct sending *s = state;
    if (!try_enter(s->batch)) return false;
    while (s->next_bin < BINS && try_send(s->batch, &s->batch->bins[s->next_bin])) s->next_bin++;
    leave(s->batch);
    return s->next_bin == BINS;
}

static bool in_session(const struct oriel_target *target) {
    return atomic_load_explicit(&target->context->batching, memory_order_relaxed) &&
           oriel_job.served;
}

bool oriel_batch_put(const struct oriel_transfer *t) {
    if (!in_session(&t->target) || t->direction != ORIEL_PUT || t->signal || t->blocks > 1 ||
        t->block_bytes > MAX_BATCHED_PUT)
        return false;
    struct oriel_record record = {.kind = ORIEL_RECORD_PUT, .data_bytes = (uint32_t)t->block_bytes};
    gather(&t->call, &t->target, record, t->local);
    return true;
}

bool oriel_batch_atomic(const struct oriel_atomic *a) {
    if (!in_session(&a->target) || a->fetch) return false;
    struct oriel_record record = {.kind = ORIEL_RECORD_ATOMIC,
                                  .op = (uint8_t)a->op,
                                  .size = (uint8_t)oriel_type_size(a->type),
                                  .data_bytes = sizeof a->operand};
    gather(&a->call, &a->target, record, &a->operand);
    return true;
}

void oriel_batch_send(const struct oriel_call *call, struct oriel_context *context) {
    struct oriel_batch *batch = context->batch;
    if (batch && batch->filled_bins > 0)
        oriel_wait_for(call, try_send_all, &(struct sending){batch, 0});
}

bool oriel_batch_poll(void) {
    bool sent = false;
    for (struct oriel_batch *batch = batches; batch; batch = batch->next) {
        if (batch->filled_bins == 0 || !try_enter(batch)) continue;
        uint64_t now = oriel_now_ns();
        for (struct bin *bin = batch->bins; bin < batch->bins + BINS; bin++)
            if (bin->used > 0 && now - bin->since_ns > MAX_AGE_NS) sent |= try_send(batch, bin);
        leave(batch);
    }
    return sent;
}

void oriel_batch_release(struct oriel_context *context) {
    if (context->batch) context->batch->owned = false;
}

void oriel_batch_stop(void) {
    for (struct oriel_batch *next, *batch = atomic_exchange(&batches, NULL); batch; batch = next) {
        next = batch->next;
        for (int i = 0; i < BINS; i++) free(batch->bins[i].records);
        free(batch);
    }
}
