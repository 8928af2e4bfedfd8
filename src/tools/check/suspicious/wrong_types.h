/* Warns of a typed routine on data of another type, and of a copy between two types. */
#ifndef ORIEL_TOOLS_CHECK_SUSPICIOUS_WRONG_TYPES_H
#define ORIEL_TOOLS_CHECK_SUSPICIOUS_WRONG_TYPES_H

#include "tools/check/suspicious/typed_call.h"

/* Returns whether it has warned. `phase` counts the calls in which this PE has synchronized. */
bool oriel_wrong_types_check(const struct oriel_typed_call *typed, uint64_t phase);

#endif
