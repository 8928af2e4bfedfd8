/* Active messages as the rest of the library sees them. */
#ifndef ORIEL_MESSAGES_MESSAGES_H
#define ORIEL_MESSAGES_MESSAGES_H

#include "base/call.h"

#include <shmemx.h>

struct oriel_message {
    int id;
    const void *payload;
    size_t bytes;
};

/* A call of the kind ORIEL_CALL_MESSAGE. A reply is not one: it leaves with its handler's end. */
struct oriel_message_call {
    struct oriel_call call;
    enum { ORIEL_MESSAGE_REGISTER, ORIEL_MESSAGE_SEND, ORIEL_MESSAGE_POLL, ORIEL_MESSAGE_QUIET } op;
    struct oriel_message message; /* registering fills in the id */
    int pe;                       /* the target; for a quiet, the PE that it is waiting for */
    shmemx_am_handler_t handler;
    void *state;
};

/* Performs an oriel_message_call. */
void oriel_message_perform(struct oriel_call *base);

/* Whether a handler, here or elsewhere, has yet to finish for something that this PE sent. */
bool oriel_messages_in_flight(void);

#endif
