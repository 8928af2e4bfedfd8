/* Messages that could not leave at once, and whose sender must not wait: those that a handler has
 * sent, and those that a target has handed back. Polls send them, oldest first. */
#ifndef ORIEL_MESSAGES_BACKLOG_H
#define ORIEL_MESSAGES_BACKLOG_H

#include "messages/messages.h"

/* Copies the payload. */
void oriel_backlog_add(struct oriel_message message, int pe);

/* Offers the messages to `try_send` until it refuses one. Says whether any has left. */
bool oriel_backlog_send(bool (*try_send)(struct oriel_message message, int pe));

/* How many messages have been added so far, and how many of them have left. */
uint64_t oriel_backlog_added(void);
uint64_t oriel_backlog_sent(void);

#endif
