/* Flow control on a host. A PE has a ring of slots for each host-mate, and a message holds its slot
 * until its handler and its reply's handler have returned. So memory is bounded, a reply always has
 * room and never waits, and a slow target holds up only those who send to it. */
#ifndef ORIEL_MESSAGES_OUTBOX_H
#define ORIEL_MESSAGES_OUTBOX_H

#include "messages/handlers.h"

#include <stdatomic.h>

/* A slot goes through these on each lap of the ring. */
enum oriel_slot_phase {
    ORIEL_SLOT_FREE,
    ORIEL_SLOT_SENT,
    ORIEL_SLOT_REPLIED,
    ORIEL_SLOT_REPLY_TAKEN,
    ORIEL_SLOT_PHASES,
};

struct oriel_slot {
    _Alignas(64) _Atomic uint64_t turn; /* lap * ORIEL_SLOT_PHASES + phase */
    int32_t id;
    uint32_t bytes;
    char payload[ORIEL_SHORT_PAYLOAD];
};

/* Tickets number the messages to one target. Ticket t has slot t % depth on lap t / depth. */
struct oriel_outbox {
    _Alignas(64) _Atomic uint64_t next_ticket;
    _Atomic uint64_t finished_before; /* all tickets below this are known to be finished */
    struct oriel_slot *_Atomic slots; /* NULL until the first message */
};

enum { ORIEL_MAX_DEPTH = 64 };

/* The base 2 logarithm of a ring's slots. It is the same on all PEs. */
extern unsigned oriel_depth_bits;

static inline size_t oriel_depth(void) { return (size_t)1 << oriel_depth_bits; }
static inline size_t oriel_slot_index(uint64_t ticket) { return ticket & (oriel_depth() - 1); }

static inline uint64_t oriel_turn(uint64_t ticket, enum oriel_slot_phase phase) {
    return (ticket >> oriel_depth_bits) * ORIEL_SLOT_PHASES + phase;
}

/* Hands a slot on to the ticket that uses it next. */
static inline void oriel_slot_release(struct oriel_slot *slot, uint64_t ticket) {
    atomic_store_explicit(&slot->turn, oriel_turn(ticket, ORIEL_SLOT_PHASES), memory_order_release);
}

/* Moves `counter` past its ticket if that ticket's slot is in `phase`. Takes no lock. */
bool oriel_take_ticket(_Atomic uint64_t *counter, const struct oriel_slot *slots,
                       enum oriel_slot_phase phase, uint64_t *ticket);

void oriel_outboxes_start(void);
void oriel_outboxes_stop(void);
struct oriel_outbox *oriel_outbox(int pe);

/* Waits for a free slot in a ring that exists, and returns its ticket. */
uint64_t oriel_outbox_claim(const struct oriel_call *call, struct oriel_outbox *outbox);

/* Whether all tickets below `end` have given up their slots. */
bool oriel_outbox_finished(struct oriel_outbox *outbox, uint64_t end);

#endif
