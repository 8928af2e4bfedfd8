/* Active messages: through rings in shared memory between host-mates, and otherwise over a channel.
 *
 * - Each message and reply runs once, on any thread that polls. Several may run at the same time.
 * - A message holds a slot or a credit until its reply has run, so a reply never waits.
 * - Nor does a handler's send: what finds no room goes into the backlog.
 * - Nothing starts until the first handler is registered, which is collective. Any thread may send.
 */
#ifndef ORIEL_MESSAGES_MESSAGES_H
#define ORIEL_MESSAGES_MESSAGES_H

#include "base/call.h"

#include <shmemx.h>

/* Performs an oriel_message_call. */
void oriel_message_perform(struct oriel_call *base);

/* Whether a handler, here or elsewhere, has yet to finish for something that this PE sent. */
bool oriel_messages_in_flight(void);

/* Collective: completes the messages that all PEs have sent so far. Returns whether there were new
 * ones since the last call, whose handlers may have left messages, tasks or puts. */
bool oriel_messages_drain(const struct oriel_call *call);

#endif
