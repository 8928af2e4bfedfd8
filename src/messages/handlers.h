/* The table of handlers, and the running of one. */
#ifndef ORIEL_MESSAGES_HANDLERS_H
#define ORIEL_MESSAGES_HANDLERS_H

#include "messages/messages.h"

/* A payload up to this size shares a cache line with its header. */
enum { ORIEL_SHORT_PAYLOAD = 48 };

/* One run of a handler. */
struct oriel_delivery {
    struct oriel_message message;
    int pe;
    char *long_reply;           /* room for the largest payload; NULL if the message is a reply */
    struct oriel_message reply; /* its id is 0 unless the handler replied */
    char short_reply[ORIEL_SHORT_PAYLOAD];
};

int oriel_handlers_add(struct oriel_site site, shmemx_am_handler_t handler, void *state);
void oriel_handlers_clear(void);

/* Ends the job unless the message names a handler and its payload is one that can be sent. */
void oriel_handlers_check(struct oriel_site site, struct oriel_message message);

void oriel_handlers_run(struct oriel_delivery *delivery);

/* Stores a copy of the reply of the handler that runs on this thread. It is sent when the handler
 * returns. */
void oriel_handlers_reply(struct oriel_site site, struct oriel_message reply);

/* What this thread is handling, or NULL. */
const struct oriel_delivery *oriel_handlers_running(void);

#endif
