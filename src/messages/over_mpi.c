/* Messages over MPI's sends and receives. Each gets one answer, which holds the reply if there is
 * one and frees the sender's slot. The slots are thus credits, and bound what MPI has to buffer. */
#include "messages/outbox.h"
#include "messages/transports.h"

#include "base/errors.h"
#include "base/job.h"
#include "base/wait.h"
#include "mpi-backend/messages.h"

#include <stdlib.h>
#include <string.h>

struct header {
    uint64_t ticket;
    int64_t id; /* 0 in an answer that holds no reply */
};

/* A send whose buffer MPI may still be reading. The payload follows it. */
struct departure {
    struct departure *next;
    struct oriel_request request;
    struct header header;
};

struct envelope {
    struct header header;
    char payload[SHMEMX_AM_MAX_PAYLOAD];
    char reply[]; /* as much again, where a reply may be made */
};

/* One tag's receiver. A thread has it only while it tests it; the others pass by. */
struct listener {
    int tag;
    size_t reply_room;
    atomic_bool in_use;
    struct oriel_mpi_listener mpi;
    struct envelope *posted;
    struct envelope *_Atomic spare;
};

static struct listener messages = {.tag = ORIEL_TAG_ACTIVE_MESSAGE,
                                   .reply_room = SHMEMX_AM_MAX_PAYLOAD};
static struct listener answers = {.tag = ORIEL_TAG_ACTIVE_MESSAGE_REPLY};
static struct departure *_Atomic departures;
static atomic_size_t unfinished_departures, unanswered;
static void **ring_memory; /* by PE */

static bool retire(struct departure *departure) {
    if (oriel_mpi_test(&departure->request, NULL)) {
        free(departure);
        unfinished_departures--;
        return true;
    }
    departure->next = departures;
    while (!atomic_compare_exchange_weak(&departures, &departure->next, departure)) continue;
    return false;
}

static bool retire_departures(void) {
    if (!departures) return false;
    bool retired = false;
    for (struct departure *next, *one = atomic_exchange(&departures, NULL); one; one = next) {
        next = one->next;
        retired |= retire(one);
    }
    return retired;
}

static void depart(struct oriel_message message, uint64_t ticket, int pe, int tag) {
    struct departure *departure = oriel_allocate(1, sizeof *departure + message.bytes);
    departure->header = (struct header){ticket, message.id};
    if (message.bytes) memcpy(departure + 1, message.payload, message.bytes);
    unfinished_departures++;
    departure->request =
        oriel_mpi_send(&departure->header, sizeof departure->header + message.bytes, pe, tag);
    retire(departure);
}

static void post(struct listener *listener) {
    listener->posted = atomic_exchange(&listener->spare, NULL);
    if (!listener->posted)
        listener->posted = oriel_allocate(1, sizeof(struct envelope) + listener->reply_room);
}

/* The next arrival, which is then the caller's alone, or NULL. */
static struct envelope *receive(struct listener *listener, struct oriel_delivery *delivery) {
    if (atomic_exchange_explicit(&listener->in_use, true, memory_order_acquire)) return NULL;
    struct envelope *envelope = NULL;
    struct oriel_arrival arrival;
    if (oriel_mpi_listen(&listener->mpi, listener->posted, sizeof(struct envelope), listener->tag,
                         &arrival)) {
        envelope = listener->posted;
        post(listener);
        *delivery = (struct oriel_delivery){
            .message = {envelope->header.id, envelope->payload,
                        arrival.bytes - sizeof envelope->header},
            .pe = arrival.pe,
        };
    }
    atomic_store_explicit(&listener->in_use, false, memory_order_release);
    return envelope;
}

static void recycle(struct listener *listener, struct envelope *envelope) {
    free(atomic_exchange(&listener->spare, envelope));
}

static bool handle_message(void) {
    struct oriel_delivery delivery;
    struct envelope *envelope = receive(&messages, &delivery);
    if (!envelope) return false;
    delivery.long_reply = envelope->reply;
    oriel_handlers_run(&delivery);
    depart(delivery.reply, envelope->header.ticket, delivery.pe, answers.tag);
    recycle(&messages, envelope);
    return true;
}

static bool handle_answer(void) {
    if (!unanswered) return false;
    struct oriel_delivery delivery;
    struct envelope *envelope = receive(&answers, &delivery);
    if (!envelope) return false;
    if (delivery.message.id) oriel_handlers_run(&delivery);
    uint64_t ticket = envelope->header.ticket;
    oriel_slot_release(&oriel_outbox(delivery.pe)->slots[oriel_slot_index(ticket)], ticket);
    unanswered--;
    recycle(&answers, envelope);
    return true;
}

bool oriel_over_mpi_poll(void) {
    bool worked = retire_departures();
    for (size_t n = 0; n < oriel_depth() && handle_message(); n++) worked = true;
    for (size_t n = 0; n < oriel_depth() && handle_answer(); n++) worked = true;
    return worked;
}

static void open_ring(int pe) {
    void *memory = oriel_allocate(oriel_depth() + 1, sizeof(struct oriel_slot));
    struct oriel_slot *none = NULL;
    if (atomic_compare_exchange_strong(&oriel_outbox(pe)->slots, &none,
                                       oriel_cache_aligned(memory)))
        ring_memory[pe] = memory;
    else
        free(memory);
}

void oriel_over_mpi_send(const struct oriel_message_call *call) {
    struct oriel_outbox *outbox = oriel_outbox(call->pe);
    if (!outbox->slots) open_ring(call->pe);
    uint64_t ticket = oriel_outbox_claim(&call->call, outbox);
    unanswered++;
    depart(call->message, ticket, call->pe, messages.tag);
}

void oriel_over_mpi_start(void) {
    ring_memory = oriel_allocate(oriel_job.npes, sizeof *ring_memory);
    post(&messages);
    post(&answers);
}

static bool all_departed(void *unused) {
    (void)unused;
    retire_departures();
    return !unfinished_departures;
}

static void stop_listening(struct listener *listener) {
    free(listener->posted);
    recycle(listener, NULL);
}

void oriel_over_mpi_stop(const struct oriel_call *call) {
    oriel_wait_for(call, all_departed, NULL);
    stop_listening(&messages);
    stop_listening(&answers);
    for (int pe = 0; pe < oriel_job.npes; pe++) free(ring_memory[pe]);
    free(ring_memory);
}
