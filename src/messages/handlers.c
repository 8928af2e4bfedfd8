#include "messages/handlers.h"

#include "base/errors.h"
#include "base/hooks.h"

#include <stdatomic.h>
#include <string.h>

/* Ids start at 1, so that a variable which was never set names no handler. */
static struct handler {
    shmemx_am_handler_t run;
    void *state;
} handlers[1 + SHMEMX_AM_MAX_HANDLERS];
static atomic_int last_id;
static atomic_bool checked; /* only the checker needs events, which would slow every handler */

/* Handlers never switch stacks, so this is safe under tasks too. */
static _Thread_local struct oriel_delivery *running __attribute__((tls_model("initial-exec")));

int oriel_handlers_add(struct oriel_site site, shmemx_am_handler_t handler, void *state) {
    int id = atomic_load_explicit(&last_id, memory_order_relaxed) + 1;
    if (id > SHMEMX_AM_MAX_HANDLERS)
        oriel_fail(site, "%d handlers are registered, which is the limit (SHMEMX_AM_MAX_HANDLERS)",
                   SHMEMX_AM_MAX_HANDLERS);
    checked = oriel_hook_is_attached(ORIEL_HOOK_CHECK);
    handlers[id] = (struct handler){handler, state};
    atomic_store_explicit(&last_id, id, memory_order_release);
    return id;
}

void oriel_handlers_clear(void) { atomic_store(&last_id, 0); }

void oriel_handlers_check(struct oriel_site site, struct oriel_message message) {
    int last = atomic_load_explicit(&last_id, memory_order_acquire);
    if (last == 0)
        oriel_fail(site, "id is %d, but no handler is registered; call shmemx_am_register first",
                   message.id);
    if (message.id < 1 || message.id > last)
        oriel_fail(site, "id is %d, but shmemx_am_register has given out ids 1 to %d", message.id,
                   last);
    if (message.bytes > SHMEMX_AM_MAX_PAYLOAD)
        oriel_fail(
            site,
            "bytes is %zu, but a payload holds at most %d (SHMEMX_AM_MAX_PAYLOAD); split it, "
            "or put the data and send a notice",
            message.bytes, SHMEMX_AM_MAX_PAYLOAD);
    if (!message.payload && message.bytes)
        oriel_fail(site, "payload is NULL, but bytes is %zu", message.bytes);
}

/* Ends the job if a C++ exception leaves a handler. Unwinding further would leave the message's
 * slot taken, and the poller marked as running. */
static void refuse_exception(const struct oriel_message *message) {
    if (running)
        oriel_fail((struct oriel_site){.routine = "shmemx_am_register"},
                   "an exception left handler %d: catch it in the handler", message->id);
}

static __attribute__((noinline)) void notify(enum oriel_event_kind kind, int pe) {
    oriel_hooks_notify((struct oriel_event){kind, .pe = pe});
}

void oriel_handlers_run(struct oriel_delivery *delivery) {
    __attribute__((cleanup(refuse_exception))) struct oriel_message message = delivery->message;
    if (message.id > atomic_load_explicit(&last_id, memory_order_acquire))
        oriel_fail((struct oriel_site){.routine = "shmemx_am_register"},
                   "PE %d sent id %d, which this PE has not registered; all PEs must register "
                   "their handlers together",
                   delivery->pe, message.id);
    if (checked) notify(ORIEL_EVENT_HANDLER_BEGIN, delivery->pe);
    running = delivery;
    handlers[message.id].run(message.payload, message.bytes, delivery->pe,
                             handlers[message.id].state);
    running = NULL;
    if (checked && delivery->long_reply) notify(ORIEL_EVENT_HANDLER_END, delivery->pe);
}

void oriel_handlers_reply(struct oriel_site site, struct oriel_message reply) {
    struct oriel_delivery *delivery = running;
    if (!delivery) oriel_fail(site, "no handler is running on this thread; use shmemx_am_send");
    if (!delivery->long_reply)
        oriel_fail(site, "handler %d is running for a reply, which takes no reply itself",
                   delivery->message.id);
    if (delivery->reply.id)
        oriel_fail(site, "handler %d has replied already; a message takes one reply",
                   delivery->message.id);
    oriel_handlers_check(site, reply);
    char *copy = reply.bytes > ORIEL_SHORT_PAYLOAD ? delivery->long_reply : delivery->short_reply;
    if (reply.bytes) memcpy(copy, reply.payload, reply.bytes);
    delivery->reply = (struct oriel_message){reply.id, copy, reply.bytes};
}

const struct oriel_delivery *oriel_handlers_running(void) { return running; }
