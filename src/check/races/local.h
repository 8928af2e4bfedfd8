/* Accesses through this PE's own addresses: the local buffers of calls, and loads and stores. */
#ifndef ORIEL_CHECK_RACES_LOCAL_H
#define ORIEL_CHECK_RACES_LOCAL_H

#include "check/races/shadow.h"

/* Records a touch that has all but its PE and its place. Needs the history's lock. */
void oriel_local_touch(struct oriel_touch touch, const void *address);

/* Whether a blocking access to the range has anything to record or to report. */
bool oriel_local_matters(const void *address, size_t bytes, enum oriel_use use);

/* Turns instrumented code on and off. */
void oriel_local_start(void);
void oriel_local_stop(void);

/* Has instrumented code report its accesses to other PEs' memory too. */
void oriel_local_cover_mates(void);

#endif
