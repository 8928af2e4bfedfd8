/* The target's side of parcels. */
#ifndef ORIEL_CONTEXTS_INBOX_H
#define ORIEL_CONTEXTS_INBOX_H

#include "base/call.h"

void oriel_inbox_start(void);
void oriel_inbox_stop(const struct oriel_call *call);

/* Lets MPI make progress, and applies a parcel if one has come. Says whether one had. */
bool oriel_inbox_poll(void);

#endif
