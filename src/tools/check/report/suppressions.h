/* The file of --suppress, in ThreadSanitizer's format. */
#ifndef ORIEL_TOOLS_CHECK_REPORT_SUPPRESSIONS_H
#define ORIEL_TOOLS_CHECK_REPORT_SUPPRESSIONS_H

#include "tools/check/report/finding.h"

/* Collective, and only once. PE 0 reads the file, and ends the job if it is bad. */
void oriel_suppressions_load(const struct oriel_call *call);

bool oriel_is_suppressed(const struct oriel_finding *finding);

#endif
