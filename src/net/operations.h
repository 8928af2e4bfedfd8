/* Puts, gets and atomics as records on the operations channel. The target's waits and its progress
 * thread apply them, so the program's operations may go this way only if every PE has that thread.
 */
#ifndef ORIEL_NET_OPERATIONS_H
#define ORIEL_NET_OPERATIONS_H

#include "net/channel.h"

/* This channel runs in every job that uses the MPI path. Higher layers may add kinds of record to
 * it, from ORIEL_FIRST_REGISTERED_KIND on. */
extern struct oriel_channel oriel_operations;

void oriel_operations_start(void);

/* These return once a put's source is free, and once a blocking call's result is in. */
void oriel_operations_transfer(struct oriel_stream *stream, const struct oriel_transfer *transfer,
                               enum oriel_urgency urgency);
void oriel_operations_atomic(struct oriel_stream *stream, const struct oriel_atomic *atomic,
                             enum oriel_urgency urgency);

/* Returns when a message has been to the PE and back. */
void oriel_operations_round_trip(const struct oriel_call *call, struct oriel_stream *stream,
                                 int pe);

#endif
