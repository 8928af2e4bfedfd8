/* The two ways in which a message travels. Where there is no room for it, `send` waits, and
 * `try_send` returns false. */
#ifndef ORIEL_MESSAGES_TRANSPORTS_H
#define ORIEL_MESSAGES_TRANSPORTS_H

#include "messages/messages.h"

/* Collective over the host. Returns false, on all its PEs, if they cannot share the memory. */
bool oriel_over_memory_start(const struct oriel_call *call);
void oriel_over_memory_stop(void);
void oriel_over_memory_send(const struct oriel_message_call *call, int host_rank);
bool oriel_over_memory_try_send(struct oriel_message message, int host_rank);
bool oriel_over_memory_poll(void);

/* `depth` is how many bundles of messages may be under way to one PE. */
void oriel_over_channel_start(int depth);
void oriel_over_channel_stop(const struct oriel_call *call);
void oriel_over_channel_send(struct oriel_message_call *call);
bool oriel_over_channel_try_send(struct oriel_message message, int pe);
bool oriel_over_channel_poll(void);
void oriel_over_channel_quiet(struct oriel_message_call *call);
bool oriel_over_channel_in_flight(void);

/* These count bundles: those that have been begun, and those whose target has handed some messages
 * back. Such messages are in the backlog. */
uint64_t oriel_over_channel_sent(void);
uint64_t oriel_over_channel_handed_back(void);

#endif
