/* What the records of puts, gets and atomics do at their target, and back at their origin. */
#ifndef ORIEL_NET_APPLY_H
#define ORIEL_NET_APPLY_H

#include "net/inbox.h"

/* The inbox must not be concurrent. */
void oriel_apply_register(struct oriel_inbox *inbox);

#endif
