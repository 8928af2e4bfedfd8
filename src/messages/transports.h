/* The two ways in which a message travels. */
#ifndef ORIEL_MESSAGES_TRANSPORTS_H
#define ORIEL_MESSAGES_TRANSPORTS_H

#include "messages/messages.h"

/* Collective over the host. Returns false, on all its PEs, if they cannot share the memory. */
bool oriel_over_memory_start(const struct oriel_call *call);
void oriel_over_memory_stop(void);
void oriel_over_memory_send(const struct oriel_message_call *call, int host_rank);
bool oriel_over_memory_poll(void);

void oriel_over_mpi_start(void);
void oriel_over_mpi_stop(const struct oriel_call *call);
void oriel_over_mpi_send(const struct oriel_message_call *call);
bool oriel_over_mpi_poll(void);

#endif
