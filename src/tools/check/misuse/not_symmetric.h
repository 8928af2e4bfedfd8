/* Says what an address is, when a call needs symmetric memory and it is not. */
#ifndef ORIEL_TOOLS_CHECK_MISUSE_NOT_SYMMETRIC_H
#define ORIEL_TOOLS_CHECK_MISUSE_NOT_SYMMETRIC_H

#include "base/events.h"

/* Ends the job with a finding, or returns if it knows no more than the runtime does. */
void oriel_explain_not_symmetric(struct oriel_site site, const struct oriel_bad_address *bad);

#endif
