/* The trace: this PE's first calls, up to a limit. */
#ifndef ORIEL_PROFILE_EVENTS_H
#define ORIEL_PROFILE_EVENTS_H

#include "profile/record.h"

void events_start(void);
uint64_t events_limit(void);

/* Room for one more event, or NULL. */
struct event *events_claim(void);

/* Needs the record's counts, to tell how many calls were dropped. */
void events_export(struct record *record, const struct time_scale *scale);

#endif
