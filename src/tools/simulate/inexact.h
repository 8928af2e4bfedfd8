/* What a schedule cannot control. The job is warned once of each reason. */
#ifndef ORIEL_TOOLS_SIMULATE_INEXACT_H
#define ORIEL_TOOLS_SIMULATE_INEXACT_H

#include "base/call.h"

enum oriel_inexact_reason {
    /* The PE loses its turn, and the schedule goes on. */
    ORIEL_INEXACT_BUSY,
    ORIEL_INEXACT_ASLEEP,
    /* The schedule is given up. */
    ORIEL_INEXACT_THREAD_CALLS,
    ORIEL_INEXACT_THREAD_RUNS,
    ORIEL_INEXACT_TASKS,
    ORIEL_INEXACT_MESSAGES,
    ORIEL_INEXACT_COLLECTIVE,
    ORIEL_INEXACT_LONG_ABSENCE,
    ORIEL_INEXACT_POLLS,
};

/* `site` is the PE's current call, or else its last. Any thread may call these. */
void oriel_warn_inexact(enum oriel_inexact_reason reason, struct oriel_site site);
void oriel_give_up_schedule(enum oriel_inexact_reason reason, struct oriel_site site);

#endif
