#include "messages/outbox.h"

#include "base/errors.h"
#include "base/job.h"
#include "base/limits.h"
#include "base/wait.h"

#include <stdlib.h>

/* Larger jobs get smaller rings, which limits how many messages all senders together can have
 * waiting at one PE. */
enum { MIN_DEPTH = 8, SLOTS_FOR_ALL_TARGETS = 1024 };

unsigned oriel_depth_bits;

static struct oriel_outbox *outboxes;

void oriel_outboxes_start(void) {
    oriel_depth_bits = __builtin_ctzll(oriel_limit(ORIEL_MAX_DEPTH, 2));
    while (oriel_depth() > MIN_DEPTH && oriel_depth() * oriel_job.npes > SLOTS_FOR_ALL_TARGETS)
        oriel_depth_bits--;
    outboxes = oriel_allocate_aligned((size_t)oriel_job.npes, sizeof *outboxes);
}

void oriel_outboxes_stop(void) { free(outboxes); }

struct oriel_outbox *oriel_outbox(int pe) {
    return &outboxes[pe];
}

bool oriel_take_ticket(_Atomic uint64_t *counter, const struct oriel_slot *slots,
                       enum oriel_slot_phase phase, uint64_t *ticket) {
    uint64_t next = atomic_load_explicit(counter, memory_order_relaxed);
    for (;;) {
        uint64_t turn =
            atomic_load_explicit(&slots[oriel_slot_index(next)].turn, memory_order_acquire);
        if (turn < oriel_turn(next, phase)) return false;
        /* A later turn means that another thread took this ticket, and then the exchange fails. */
        if (atomic_compare_exchange_weak(counter, &next, next + 1)) break;
    }
    *ticket = next;
    return true;
}

struct claim {
    struct oriel_outbox *outbox;
    uint64_t ticket;
};

static bool claimed(void *state) {
    struct claim *claim = state;
    return oriel_take_ticket(&claim->outbox->next_ticket, claim->outbox->slots, ORIEL_SLOT_FREE,
                             &claim->ticket);
}

uint64_t oriel_outbox_claim(const struct oriel_call *call, struct oriel_outbox *outbox) {
    struct claim claim = {.outbox = outbox};
    oriel_wait_for(call, claimed, &claim);
    return claim.ticket;
}

bool oriel_outbox_finished(struct oriel_outbox *outbox, uint64_t end) {
    uint64_t ticket = atomic_load_explicit(&outbox->finished_before, memory_order_acquire);
    if (ticket >= end) return true;
    /* Only the last lap needs checking: a ticket is taken only after its slot's earlier tickets
     * have finished. */
    if (end - ticket > oriel_depth()) ticket = end - oriel_depth();
    const struct oriel_slot *slots = outbox->slots;
    while (ticket < end &&
           atomic_load_explicit(&slots[oriel_slot_index(ticket)].turn, memory_order_acquire) >=
               oriel_turn(ticket, ORIEL_SLOT_PHASES))
        ticket++;
    atomic_store_explicit(&outbox->finished_before, ticket, memory_order_release);
    return ticket == end;
}
