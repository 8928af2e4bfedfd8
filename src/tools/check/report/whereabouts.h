/* Says where each thread of this PE is. It works in an unchecked job too. */
#ifndef ORIEL_TOOLS_CHECK_REPORT_WHEREABOUTS_H
#define ORIEL_TOOLS_CHECK_REPORT_WHEREABOUTS_H

#include <stdatomic.h>

/* Once, for a job that is about to end. Each thread runs `hold` in a signal handler. */
void oriel_report_whereabouts(const char *routine, const char *cause,
                              void (*hold)(const atomic_bool *is_helper));

#endif
