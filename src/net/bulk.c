#include "net/bulk.h"

#include "base/limits.h"
#include "base/wait.h"
#include "net/bulk_pieces.h"
#include "net/operation_records.h"
#include "net/operations.h"

#include <stdlib.h>

/* Each transfer that this PE has started holds a slot, and the slot's two tags: one for what goes
 * to the target, and one for what comes back. A stopped target can hold only some of the slots. */
enum { SLOTS = 256, SLOTS_A_PE = 64, TAG_OUT = ORIEL_TAG_BULK, TAG_BACK = TAG_OUT + SLOTS };

_Static_assert(2 * SLOTS <= ORIEL_BULK_TAGS, "each slot has two tags");

/* This PE's end of a transfer, whether it is the origin or the target. */
struct end {
    struct end *next;
    struct slot *slot; /* NULL at the target */
    bool polled;
    int acknowledgement_tag; /* 0 for a get, and once the acknowledgement has been given to MPI */
    bool acknowledging;
    struct oriel_request acknowledgement;
    struct oriel_pieces pieces;
};

static struct slot {
    _Atomic uint64_t number; /* of its transfer, or 0; set after the other fields */
    struct oriel_bulk_owner *_Atomic owner;
    atomic_int pe;
    _Atomic uint64_t fences; /* the owner's count when the transfer began */
    atomic_bool buffer_done; /* the origin's buffer is free, or filled */
} slots[SLOTS];

struct request {
    size_t bytes;
    int slot;
    enum oriel_direction direction;
};

static _Atomic uint64_t in_use[SLOTS / 64], transfers;

/* A poller takes the whole list, and puts back the ends that are not finished. */
static struct end *_Atomic unfinished_ends;
static atomic_int ends;

/* The requests have a stream of their own, which no quiet waits for. So most cost no
 * acknowledgement. */
static struct oriel_stream requests;

static void enlist(struct end *end) {
    end->next = unfinished_ends;
    while (!atomic_compare_exchange_weak(&unfinished_ends, &end->next, end)) continue;
}

static struct end *new_end(struct end initial) {
    struct end *end = oriel_allocate_raw(sizeof *end);
    *end = initial;
    ends++;
    return end;
}

static void serve_request(const struct oriel_record *record, struct oriel_reply *reply) {
    const struct request *request = (const void *)(record + 1);
    bool put = request->direction == ORIEL_PUT;
    struct end *end =
        new_end((struct end){.acknowledgement_tag = put ? TAG_BACK + request->slot : 0,
                             .pieces = {.address = oriel_local_address(
                                            (struct oriel_place){record->segment, record->offset}),
                                        .bytes = request->bytes,
                                        .pe = reply->pe,
                                        .tag = (put ? TAG_OUT : TAG_BACK) + request->slot,
                                        .sends = !put}});
    if (put) oriel_pieces_start(&end->pieces); /* data that finds no receive costs a copy */
    enlist(end);
}

/* Call it once the pieces are done. Says whether the transfer is then complete at this end. */
static bool acknowledge(struct end *end) {
    static char nothing;
    int tag = end->acknowledgement_tag, pe = end->pieces.pe;
    if (tag) {
        atomic_thread_fence(memory_order_seq_cst); /* an acknowledged put is visible to all */
        end->acknowledgement = end->slot ? oriel_mpi_receive(&nothing, 0, pe, tag)
                                         : oriel_mpi_send(&nothing, 0, pe, tag);
        end->acknowledgement_tag = 0;
        end->acknowledging = true;
    }
    return !end->acknowledging || oriel_mpi_test(&end->acknowledgement, NULL);
}

static void free_slot(struct slot *slot) {
    ptrdiff_t index = slot - slots;
    slot->owner
        ->unfinished--; /* first, since the owner may be destroyed once its quiet has ended */
    slot->number = 0;
    in_use[index / 64] &= ~(UINT64_C(1) << index % 64);
}

/* Returns whether anything happened. */
static bool advance(struct end *end) {
    bool moved = !end->polled;
    end->polled = true;
    moved |= oriel_pieces_start(&end->pieces);
    moved |= oriel_pieces_test(&end->pieces);
    bool done = oriel_pieces_done(&end->pieces);
    if (done && end->slot) end->slot->buffer_done = true;
    if (!done || !acknowledge(end)) {
        enlist(end);
        return moved;
    }
    if (end->slot) free_slot(end->slot);
    free(end);
    ends--;
    return true;
}

static struct end *reversed(struct end *list) {
    struct end *result = NULL;
    for (struct end *next; list; list = next) {
        next = list->next;
        list->next = result;
        result = list;
    }
    return result;
}

enum oriel_work oriel_bulk_poll(void) {
    if (!unfinished_ends) return ORIEL_IDLE;
    bool moved = false;
    struct end *oldest = reversed(atomic_exchange(&unfinished_ends, NULL));
    for (struct end *end = oldest, *next; end; end = next) {
        next = end->next;
        moved |= advance(end);
    }
    return moved ? ORIEL_ANSWERED : ORIEL_IDLE;
}

/* The next slot in use from `*index` on, or NULL. */
static const struct slot *next_slot(int *index) {
    for (; *index < SLOTS; *index = (*index / 64 + 1) * 64) {
        uint64_t later = in_use[*index / 64] >> *index % 64;
        if (!later) continue;
        *index += __builtin_ctzll(later) + 1;
        return &slots[*index - 1];
    }
    return NULL;
}

struct claim {
    int pe, slot;
};

/* Threads that claim together may pass the limit for one PE, which does no harm. */
static bool claimed(void *state) {
    struct claim *claim = state;
    unsigned same_pe = 0;
    const struct slot *slot;
    for (int index = 0; (slot = next_slot(&index));) same_pe += slot->pe == claim->pe;
    if (same_pe >= oriel_limit(SLOTS_A_PE, 2)) return false;
    for (int word = 0; word < SLOTS / 64; word++)
        for (uint64_t used = in_use[word]; ~used;) {
            claim->slot = word * 64 + __builtin_ctzll(~used);
            if (claim->slot >= (int)oriel_limit(SLOTS, 3)) return false;
            if (atomic_compare_exchange_weak(&in_use[word], &used, used | (used + 1))) return true;
        }
    return false;
}

static void send_request(const struct oriel_transfer *t, int slot) {
    struct request request = {t->block_bytes, slot, t->direction};
    struct oriel_outgoing out = {
        .record = oriel_record_on(ORIEL_RECORD_BULK, t->target.place, sizeof request),
        .pe = t->target.pe,
        .applier = ORIEL_BY_TARGET,
        .urgency = ORIEL_SEND_LATER,
        .data = &request};
    oriel_channel_append(&t->call, &oriel_operations, &requests, &out);
    oriel_channel_advance(&oriel_operations, true);
}

struct started {
    const struct slot *slot;
    uint64_t number;
};

static bool buffer_done(void *state) {
    const struct started *started = state;
    oriel_bulk_poll();
    return started->slot->buffer_done || started->slot->number != started->number;
}

void oriel_bulk_transfer(struct oriel_bulk_owner *owner, const struct oriel_transfer *t) {
    oriel_progress_now_and_then();
    struct claim claim = {.pe = t->target.pe};
    oriel_wait_for(&t->call, claimed, &claim);
    struct slot *slot = &slots[claim.slot];
    struct started started = {slot, ++transfers};
    owner->unfinished++;
    slot->owner = owner;
    slot->pe = claim.pe;
    slot->fences = owner->fences;
    slot->buffer_done = false;
    slot->number = started.number;

    bool put = t->direction == ORIEL_PUT;
    struct end *end =
        new_end((struct end){.slot = slot,
                             .acknowledgement_tag = put ? TAG_BACK + claim.slot : 0,
                             .pieces = {.address = t->local,
                                        .bytes = t->block_bytes,
                                        .pe = claim.pe,
                                        .tag = (put ? TAG_OUT : TAG_BACK) + claim.slot,
                                        .sends = put}});
    send_request(t, claim.slot);
    oriel_pieces_start(&end->pieces);
    enlist(end);
    if (t->mode == ORIEL_BLOCKING) oriel_wait_for_mpi(&t->call, buffer_done, &started);
}

struct awaited {
    const struct oriel_bulk_owner *owner;
    int pe;
    uint64_t last_number; /* later transfers come from other threads, and are not awaited */
    uint64_t fences;      /* transfers that began after this many fences are not awaited */
};

static bool holds_awaited(const struct slot *slot, const struct awaited *a) {
    uint64_t number = slot->number;
    return number && number <= a->last_number && slot->owner == a->owner &&
           slot->fences < a->fences && (a->pe == ORIEL_ANY_PE || slot->pe == a->pe);
}

static bool none_awaited(const struct awaited *awaited) {
    const struct slot *slot;
    for (int index = 0; (slot = next_slot(&index));)
        if (holds_awaited(slot, awaited)) return false;
    return true;
}

static bool all_complete(void *awaited) {
    oriel_bulk_poll();
    return none_awaited(awaited);
}

static void quiet(const struct oriel_call *call, const struct oriel_bulk_owner *owner, int pe,
                  uint64_t fences) {
    if (owner->unfinished == 0) return;
    struct awaited awaited = {owner, pe, transfers, fences};
    if (!none_awaited(&awaited)) oriel_wait_for_mpi(call, all_complete, &awaited);
}

void oriel_bulk_quiet(const struct oriel_call *call, const struct oriel_bulk_owner *owner, int pe) {
    quiet(call, owner, pe, UINT64_MAX);
}

void oriel_bulk_quiet_fenced(const struct oriel_call *call, const struct oriel_bulk_owner *owner,
                             int pe) {
    quiet(call, owner, pe, owner->fences);
}

void oriel_bulk_start(void) {
    oriel_operations.inbox.kinds[ORIEL_RECORD_BULK].apply = serve_request;
}

void oriel_bulk_drain(const struct oriel_call *call) {
    oriel_channel_quiet(call, &oriel_operations, &requests, ORIEL_ANY_PE);
    oriel_stream_release(&requests);
}

static bool no_ends_left(void *unused) {
    (void)unused;
    oriel_bulk_poll();
    return ends == 0;
}

void oriel_bulk_stop(const struct oriel_call *call) {
    oriel_wait_for_mpi(call, no_ends_left, NULL);
}
