/* A sender that reuses one place, and waits for no acknowledgement, races with its receiver. But if
 * it is far enough ahead, the receiver's first wait comes after all its puts, and the run has no
 * race. The receiver then reads the last message in place of each, which this finds. */
#ifndef ORIEL_TOOLS_CHECK_RACES_LOST_MESSAGES_H
#define ORIEL_TOOLS_CHECK_RACES_LOST_MESSAGES_H

#include "tools/check/races/milestones.h"

/* After this PE has passed the wait, in that call. */
void oriel_lost_messages_check(const struct oriel_milestone *wait, struct oriel_site site);

#endif
