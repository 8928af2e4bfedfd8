#include "net/inbox.h"

struct oriel_acknowledgement {
    struct oriel_acknowledgement *next;
    struct oriel_request request;
    size_t bytes;
    _Alignas(16) char replies[];
};

static void free_when_sent(struct oriel_inbox *inbox, struct oriel_acknowledgement *ack) {
    if (oriel_mpi_test(&ack->request, NULL)) {
        inbox->unsent_bytes -= ack->bytes;
        oriel_buffer_give(ack);
        return;
    }
    ack->next = inbox->unsent;
    while (!atomic_compare_exchange_weak(&inbox->unsent, &ack->next, ack)) continue;
}

bool oriel_inbox_drained(struct oriel_inbox *inbox) {
    struct oriel_acknowledgement *ack =
        inbox->unsent ? atomic_exchange(&inbox->unsent, NULL) : NULL;
    for (struct oriel_acknowledgement *next; ack; ack = next) {
        next = ack->next;
        free_when_sent(inbox, ack);
    }
    return inbox->unsent_bytes == 0;
}

/* Returns whether the message was only background traffic. */
static bool apply_records(const struct oriel_inbox *inbox, const struct oriel_record *record,
                          const void *end, struct oriel_reply *reply) {
    bool background = false;
    while ((const void *)record < end) {
        if (record->after_fence && inbox->settle) inbox->settle();
        background = inbox->background_kinds >> record->kind & 1;
        if (record->kind == ORIEL_WORD_KIND) {
            record = inbox->apply_words((const void *)record, end, reply);
        } else {
            inbox->kinds[record->kind].apply(record, reply);
            record = oriel_record_after(record);
        }
    }
    if (inbox->settle) inbox->settle();
    return background;
}

static enum oriel_work apply(struct oriel_inbox *inbox, const char *message,
                             struct oriel_arrival arrival) {
    const struct oriel_message_header *header = (const void *)message;
    size_t ack_bytes = sizeof(struct oriel_acknowledgement) + header->reply_bytes;
    struct oriel_acknowledgement *ack = header->reply_tag ? oriel_buffer_take(ack_bytes) : NULL;
    struct oriel_reply reply = {ack ? ack->replies : NULL, arrival.pe};
    if (ack && header->asks_for_credit) {
        struct oriel_grant grant = {
            oriel_credit_grant(&inbox->askers, arrival.pe, inbox->allowance)};
        memcpy(reply.next, &grant, sizeof grant);
        reply.next += sizeof grant;
    }
    bool background =
        apply_records(inbox, (const void *)(header + 1), message + arrival.bytes, &reply);
    if (!ack) return ORIEL_WORKED;
    atomic_thread_fence(memory_order_seq_cst); /* an acknowledged put is visible to all */
    ack->bytes = ack_bytes;
    inbox->unsent_bytes += ack_bytes;
    ack->request = oriel_mpi_send(ack->replies, (size_t)(reply.next - ack->replies), arrival.pe,
                                  header->reply_tag);
    free_when_sent(inbox, ack);
    return background ? ORIEL_IDLE : ORIEL_ANSWERED;
}

static bool has_room(const struct oriel_inbox *inbox) {
    return inbox->unsent_bytes < inbox->most_unsent_bytes;
}

/* The caller holds `receiving`, which a concurrent inbox gives up before it applies anything. */
static enum oriel_work take_message(struct oriel_inbox *inbox) {
    struct oriel_arrival arrival;
    char *message = oriel_mpi_listen(&inbox->listener, inbox->tag,
                                     inbox->prompt ? ORIEL_MAX_BUFFER : 0, &arrival);
    if (inbox->concurrent) oriel_spin_unlock(&inbox->receiving);
    enum oriel_work work = message ? apply(inbox, message, arrival) : ORIEL_IDLE;
    oriel_buffer_give(message);
    return work;
}

enum oriel_work oriel_inbox_poll(struct oriel_inbox *inbox) {
    oriel_inbox_drained(inbox);
    if (!has_room(inbox) || !oriel_spin_try_lock(&inbox->receiving)) {
        oriel_mpi_poll();
        return ORIEL_IDLE;
    }
    enum oriel_work work = take_message(inbox), last = work;
    if (inbox->concurrent) return work;
    for (int left = inbox->listener.count; left > 0 && last != ORIEL_IDLE && has_room(inbox);
         left--) {
        last = take_message(inbox);
        if (last > work) work = last;
    }
    oriel_spin_unlock(&inbox->receiving);
    return work;
}
