/* Looks for what a legal program could do, but is nearly always a slip. Each file of this folder
 * knows one kind, and gives a warning that can be suppressed. Any thread may call these. */
#ifndef ORIEL_TOOLS_CHECK_SUSPICIOUS_SUSPICIOUS_H
#define ORIEL_TOOLS_CHECK_SUSPICIOUS_SUSPICIOUS_H

#include "base/call.h"

/* Around every call. */
void oriel_suspicious_before(const struct oriel_call *call);
void oriel_suspicious_after(const struct oriel_call *call);

void oriel_suspicious_stop(void);

#endif
