/* Turns this PE's calls into the steps of its trail. */
#ifndef ORIEL_TOOLS_CHECK_PICTURE_RECORDING_H
#define ORIEL_TOOLS_CHECK_PICTURE_RECORDING_H

#include "base/call.h"

/* Records the call, and has `perform` carry it out meanwhile. */
void oriel_record_step(struct oriel_call *call, void (*perform)(struct oriel_call *call));

#endif
