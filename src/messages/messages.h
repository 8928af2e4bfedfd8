/* Active messages as the rest of the library sees them. */
#ifndef ORIEL_MESSAGES_MESSAGES_H
#define ORIEL_MESSAGES_MESSAGES_H

#include "base/call.h"

#include <shmemx.h>

/* Performs an oriel_message_call. */
void oriel_message_perform(struct oriel_call *base);

#endif
