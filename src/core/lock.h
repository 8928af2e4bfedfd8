/* Distributed locks. */
#ifndef ORIEL_CORE_LOCK_H
#define ORIEL_CORE_LOCK_H

#include "base/call.h"

/* Performs an oriel_lock_call. */
void oriel_lock_perform(struct oriel_call *call);

#endif
