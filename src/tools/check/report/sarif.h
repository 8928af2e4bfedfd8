/* The file of --report, in SARIF 2.1.0, or that log inside a page (picture/picture.h).
 * A finding may end the job at any moment, so the file is
 * always whole: the PE that reports adds its result under a lock on the file. */
#ifndef ORIEL_TOOLS_CHECK_REPORT_SARIF_H
#define ORIEL_TOOLS_CHECK_REPORT_SARIF_H

#include "tools/check/report/finding.h"

/* When the checker starts, since the program may change its directory. Any PE that `creates`
 * writes a log with no results, or ends the job if it cannot. */
void oriel_sarif_start(const char *routine, bool creates);

/* Does nothing without --report, or if the log has a result with this fingerprint. */
void oriel_sarif_add(const struct oriel_finding *finding, const char *message, bool fails,
                     uint64_t fingerprint);

#endif
