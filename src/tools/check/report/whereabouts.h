/* Says where each thread of this PE is. It needs no hook, so it works without the checker too. */
#ifndef ORIEL_TOOLS_CHECK_REPORT_WHEREABOUTS_H
#define ORIEL_TOOLS_CHECK_REPORT_WHEREABOUTS_H

#include "tools/common/symbols/thread_stacks.h"

/* Once, for a job that is about to end. Each thread runs `afterwards` in a signal handler. */
void oriel_report_whereabouts(const char *routine, const char *cause,
                              oriel_after_stack *afterwards);

#endif
