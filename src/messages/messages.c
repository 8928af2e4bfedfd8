/* Starts and stops active messages, and chooses the transport for each message. */
#include "messages/messages.h"
#include "messages/backlog.h"
#include "messages/outbox.h"
#include "messages/transports.h"

#include "base/errors.h"
#include "base/hooks.h"
#include "base/job.h"
#include "base/progress.h"
#include "base/progress_thread.h"
#include "base/settings.h"
#include "base/wait.h"
#include "collectives/select.h"
#include "core/team.h"

static atomic_bool started;
static bool over_memory, over_channel;
static uint64_t drained; /* the whole job's messages, as the last drain counted them */

/* -1 if messages to the PE go over the channel. */
static int shared_memory_rank(int pe) {
    return !over_memory ? -1 : oriel_job.one_host ? pe : oriel_host_rank_of(pe);
}

static bool try_send(struct oriel_message message, int pe) {
    int host_rank = shared_memory_rank(pe);
    return host_rank >= 0 ? oriel_over_memory_try_send(message, host_rank)
                          : oriel_over_channel_try_send(message, pe);
}

static bool poll_transports(void) {
    if (!atomic_load_explicit(&started, memory_order_acquire)) return false;
    bool worked = over_memory && oriel_over_memory_poll();
    worked |= over_channel && oriel_over_channel_poll();
    return oriel_backlog_send(try_send) || worked;
}

/* A handler must not wait for room, since the target's handlers may be waiting for room here. */
static void send_message(struct oriel_message_call *call) {
    int host_rank = shared_memory_rank(call->pe);
    if (call->call.by_handler) {
        if (!try_send(call->message, call->pe)) oriel_backlog_add(call->message, call->pe);
    } else if (host_rank >= 0) {
        oriel_over_memory_send(call, host_rank);
    } else {
        oriel_over_channel_send(call);
    }
}

struct tickets {
    struct oriel_outbox *outbox;
    uint64_t end;
};

static bool tickets_finished(void *state) {
    const struct tickets *tickets = state;
    return oriel_outbox_finished(tickets->outbox, tickets->end);
}

static bool backlog_sent(void *added) { return oriel_backlog_sent() >= *(uint64_t *)added; }

/* Waits only for the messages that were sent before it looks, so threads that go on sending cannot
 * delay it for ever. */
static void quiet(struct oriel_message_call *call) {
    if (!started) return;
    uint64_t handed_back;
    do {
        handed_back = oriel_over_channel_handed_back();
        oriel_wait_for(&call->call, backlog_sent, &(uint64_t){oriel_backlog_added()});
        for (call->pe = 0; call->pe < oriel_job.npes; call->pe++) {
            struct tickets tickets = {oriel_outbox(call->pe), oriel_outbox(call->pe)->next_ticket};
            oriel_wait_for(&call->call, tickets_finished, &tickets);
        }
        if (over_channel) oriel_over_channel_quiet(call);
    } while (handed_back != oriel_over_channel_handed_back());
}

bool oriel_messages_in_flight(void) {
    if (oriel_backlog_sent() != oriel_backlog_added()) return true;
    for (int pe = 0; started && pe < oriel_job.npes; pe++)
        if (!oriel_outbox_finished(oriel_outbox(pe), oriel_outbox(pe)->next_ticket)) return true;
    return started && oriel_over_channel_in_flight();
}

/* These calls never wait for another PE's program, so a handler that makes them always returns. */
static bool allowed_in_handler(const struct oriel_call *call) {
    switch (call->kind) {
    case ORIEL_CALL_TRANSFER:
    case ORIEL_CALL_ATOMIC:
    case ORIEL_CALL_ORDER: return true;
    case ORIEL_CALL_CONDITION:
        return ((const struct oriel_condition *)call)->mode == ORIEL_NONBLOCKING;
    case ORIEL_CALL_MESSAGE:
        return ((const struct oriel_message_call *)call)->op == ORIEL_MESSAGE_SEND;
    default: return false;
    }
}

static void see_call(struct oriel_call *call) {
    const struct oriel_delivery *delivery = oriel_handlers_running();
    if (delivery && !allowed_in_handler(call))
        oriel_fail(
            call->site,
            "called by handler %d for a message from PE %d, but a handler may only put, get, "
            "use atomics and signals, test, fence, quiet, send and reply",
            delivery->message.id, delivery->pe);
    oriel_call_continue(call);
}

/* Completes this PE's messages, and says whether any PE has sent one since the last drain. Counting
 * comes first, so that a message which is sent meanwhile shows in the next count. */
bool oriel_messages_drain(const struct oriel_call *call) {
    if (!started) return false;
    uint64_t sent = oriel_over_channel_sent() + oriel_backlog_added(), before = drained;
    for (int pe = 0; pe < oriel_job.npes; pe++) sent += oriel_outbox(pe)->next_ticket;
    quiet(&(struct oriel_message_call){.call = *call});
    oriel_group_agree(call, oriel_world_group(), ORIEL_OP_SUM, &sent, 1);
    drained = sent;
    return sent != before;
}

static void stop(const struct oriel_call *call) {
    if (!started) return;
    started = false;
    drained = 0;
    oriel_progress_stop_thread(); /* it may be inside a poll */
    if (over_memory) oriel_over_memory_stop();
    if (over_channel) oriel_over_channel_stop(call);
    oriel_outboxes_stop();
    oriel_handlers_clear();
}

static void see_event(struct oriel_event *event) {
    if (event->kind == ORIEL_EVENT_STOP) stop(event->call);
}

static void start(const struct oriel_call *call) {
    static const struct oriel_hook hook = {.call = see_call, .event = see_event};
    oriel_outboxes_start();
    over_memory = oriel_settings.direct.value != ORIEL_OFF && oriel_over_memory_start(call);
    over_channel = !over_memory || !oriel_job.one_host;
    if (over_channel) oriel_over_channel_start((int)oriel_depth());
    oriel_job.has_handlers = oriel_job.calls_concurrently = true;
    oriel_hook_attach(ORIEL_HOOK_MESSAGES, &hook);
    started = true;
    oriel_progress_add(poll_transports);
    oriel_progress_start_thread_for_handlers();
}

static void register_handler(struct oriel_message_call *call) {
    call->message.id = oriel_handlers_add(call->call.site, call->handler, call->state);
    if (!started) start(&call->call);
    oriel_group_sync(&call->call, oriel_world_group());
}

void oriel_message_perform(struct oriel_call *base) {
    struct oriel_message_call *call = (struct oriel_message_call *)base;
    switch (call->op) {
    case ORIEL_MESSAGE_REGISTER: register_handler(call); break;
    case ORIEL_MESSAGE_SEND: send_message(call); break;
    case ORIEL_MESSAGE_POLL:
        if (!oriel_progress()) oriel_wait_polled(base);
        break;
    case ORIEL_MESSAGE_QUIET: quiet(call); break;
    case ORIEL_MESSAGE_BARRIER: break; /* it has its own `perform` */
    case ORIEL_MESSAGE_DRAIN: call->found_messages = oriel_messages_drain(base); break;
    }
}
