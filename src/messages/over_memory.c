/* Messages between a host's PEs. Each ring lies in shared memory: the sender fills a slot, the
 * target runs the handler on it in place, and a reply goes back in the same slot. No step locks. */
#include "messages/outbox.h"
#include "messages/transports.h"

#include "base/job.h"
#include "collectives/host_memory.h"
#include "core/team.h"

#include <string.h>
#include <sys/mman.h>

/* The messages from one PE to another. */
struct channel {
    _Alignas(64) _Atomic uint64_t next_to_handle;
    _Alignas(64) _Atomic uint64_t replies_made;
    _Alignas(64) _Atomic uint64_t replies_taken;
    atomic_size_t next_reply; /* where the search for one starts */
    struct oriel_slot slots[ORIEL_MAX_DEPTH];
};

/* Kept apart from the slots, so that short messages touch few pages. */
struct long_payloads {
    char message[SHMEMX_AM_MAX_PAYLOAD], reply[SHMEMX_AM_MAX_PAYLOAD];
};

/* Each array has an entry for each pair of host ranks. */
static struct {
    size_t bytes;
    struct long_payloads *payloads; /* each entry has one for every slot of a ring */
    struct channel *channels;
    atomic_bool *opened; /* lets pollers skip unused channels without touching their pages */
} shared;

static size_t pair(int from, int to) { return (size_t)to * oriel_job.host_pes + from; }

static struct long_payloads *payloads_of(size_t channel, size_t slot) {
    return &shared.payloads[channel * oriel_depth() + slot];
}

bool oriel_over_memory_start(const struct oriel_call *call) {
    size_t pairs = (size_t)oriel_job.host_pes * oriel_job.host_pes;
    shared.bytes = pairs * (oriel_depth() * sizeof *shared.payloads + sizeof *shared.channels +
                            sizeof *shared.opened);
    shared.payloads = oriel_host_memory(call, oriel_host_group(), shared.bytes);
    if (!shared.payloads) return false;
    shared.channels = (struct channel *)payloads_of(pairs, 0);
    shared.opened = (atomic_bool *)&shared.channels[pairs];
    return true;
}

void oriel_over_memory_stop(void) { munmap(shared.payloads, shared.bytes); }

/* Fills a slot and hands it over. The caller has already copied a long payload to its place. */
static void publish(struct oriel_slot *slot, struct oriel_message message, uint64_t turn) {
    if (message.bytes && message.bytes <= ORIEL_SHORT_PAYLOAD)
        memcpy(slot->payload, message.payload, message.bytes);
    slot->id = message.id;
    slot->bytes = message.bytes;
    atomic_store_explicit(&slot->turn, turn, memory_order_release);
}

static struct oriel_message message_in(const struct oriel_slot *slot, const char *long_payload) {
    const char *payload = slot->bytes > ORIEL_SHORT_PAYLOAD ? long_payload : slot->payload;
    return (struct oriel_message){slot->id, payload, slot->bytes};
}

static inline struct oriel_outbox *open_outbox(size_t index, int pe) {
    struct oriel_outbox *outbox = oriel_outbox(pe);
    if (!outbox->slots) {
        shared.opened[index] = true;
        outbox->slots = shared.channels[index].slots;
    }
    return outbox;
}

static inline void fill_slot(size_t index, uint64_t ticket, struct oriel_message message) {
    size_t slot = oriel_slot_index(ticket);
    if (message.bytes > ORIEL_SHORT_PAYLOAD)
        memcpy(payloads_of(index, slot)->message, message.payload, message.bytes);
    publish(&shared.channels[index].slots[slot], message, oriel_turn(ticket, ORIEL_SLOT_SENT));
}

void oriel_over_memory_send(const struct oriel_message_call *call, int host_rank) {
    size_t index = pair(oriel_job.host_rank, host_rank);
    fill_slot(index, oriel_outbox_claim(&call->call, open_outbox(index, call->pe)), call->message);
}

bool oriel_over_memory_try_send(struct oriel_message message, int host_rank) {
    size_t index = pair(oriel_job.host_rank, host_rank);
    struct oriel_outbox *outbox = open_outbox(index, oriel_job.host_members[host_rank]);
    uint64_t ticket;
    if (!oriel_take_ticket(&outbox->next_ticket, outbox->slots, ORIEL_SLOT_FREE, &ticket))
        return false;
    fill_slot(index, ticket, message);
    return true;
}

static bool handle_message(size_t index, int pe) {
    struct channel *channel = &shared.channels[index];
    uint64_t ticket;
    if (!oriel_take_ticket(&channel->next_to_handle, channel->slots, ORIEL_SLOT_SENT, &ticket))
        return false;
    struct oriel_slot *slot = &channel->slots[oriel_slot_index(ticket)];
    struct long_payloads *payloads = payloads_of(index, oriel_slot_index(ticket));
    struct oriel_delivery delivery = {
        .message = message_in(slot, payloads->message), .pe = pe, .long_reply = payloads->reply};
    oriel_handlers_run(&delivery);
    if (delivery.reply.id) {
        publish(slot, delivery.reply, oriel_turn(ticket, ORIEL_SLOT_REPLIED));
        channel->replies_made++;
    } else {
        oriel_slot_release(slot, ticket);
    }
    return true;
}

/* Handlers end in any order, so a reply may be in any slot. Most are in the one after the last. */
static bool handle_reply(size_t index, int pe) {
    struct channel *channel = &shared.channels[index];
    if (channel->replies_taken >= channel->replies_made) return false;
    size_t start = atomic_load_explicit(&channel->next_reply, memory_order_relaxed);
    for (size_t step = 0; step < oriel_depth(); step++) {
        size_t at = oriel_slot_index(start + step);
        struct oriel_slot *slot = &channel->slots[at];
        uint64_t turn = atomic_load_explicit(&slot->turn, memory_order_relaxed);
        if (turn % ORIEL_SLOT_PHASES != ORIEL_SLOT_REPLIED ||
            !atomic_compare_exchange_strong(&slot->turn, &turn, turn + 1))
            continue;
        channel->replies_taken++;
        atomic_store_explicit(&channel->next_reply, at + 1, memory_order_relaxed);
        struct oriel_delivery delivery = {
            .message = message_in(slot, payloads_of(index, at)->reply), .pe = pe};
        oriel_handlers_run(&delivery);
        oriel_slot_release(slot, turn / ORIEL_SLOT_PHASES * oriel_depth() + at);
        return true;
    }
    return false;
}

/* Handles at most one ring's worth, so that a busy sender can hold up neither this thread nor the
 * other senders. */
static bool drain(bool (*handle)(size_t, int), size_t index, int pe) {
    if (!atomic_load_explicit(&shared.opened[index], memory_order_relaxed)) return false;
    size_t handled = 0;
    while (handled < oriel_depth() && handle(index, pe)) handled++;
    return handled;
}

bool oriel_over_memory_poll(void) {
    bool worked = false;
    for (int rank = 0; rank < oriel_job.host_pes; rank++) {
        int pe = oriel_job.host_members[rank];
        worked |= drain(handle_message, pair(rank, oriel_job.host_rank), pe);
        worked |= drain(handle_reply, pair(oriel_job.host_rank, rank), pe);
    }
    return worked;
}
