/* Warns of a put or a get that copies memory that nobody has written over data, as it does if its
 * two symmetric buffers are swapped. */
#ifndef ORIEL_TOOLS_CHECK_SUSPICIOUS_SWAPPED_BUFFERS_H
#define ORIEL_TOOLS_CHECK_SUSPICIOUS_SWAPPED_BUFFERS_H

#include "tools/check/suspicious/typed_call.h"

/* Before a transfer is performed. */
void oriel_swapped_buffers_check(const struct oriel_typed_call *typed);

#endif
