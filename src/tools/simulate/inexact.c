#include "tools/simulate/inexact.h"

#include "tools/common/runtime.h"
#include "tools/common/symbols/lines.h"
#include "tools/simulate/turns.h"

#include <stdlib.h>

static const char *const explanations[] = {
    [ORIEL_INEXACT_BUSY] =
        "after this call the PE kept running without another, as in a spin on plain loads or a "
        "blocking MPI call, and lost its turn. If it only computes, raise ORIEL_TURN_LIMIT",
    [ORIEL_INEXACT_ASLEEP] =
        "after this call the PE waited outside OpenSHMEM, as for input, a thread, a sleep or an "
        "MPI call, and "
        "lost its turn. If it needs no other PE for that, raise ORIEL_TURN_LIMIT",
    [ORIEL_INEXACT_THREAD_CALLS] =
        "a second thread makes OpenSHMEM calls, so the PEs now run freely",
    [ORIEL_INEXACT_THREAD_RUNS] =
        "every PE waits, but another thread of this PE may end that, so the PEs now run freely",
    [ORIEL_INEXACT_TASKS] = "the program uses tasks, so the PEs now run freely",
    [ORIEL_INEXACT_MESSAGES] = "the program uses active messages, so the PEs now run freely",
    [ORIEL_INEXACT_COLLECTIVE] =
        "this collective has not ended on all of its PEs, so the PEs now run freely",
    [ORIEL_INEXACT_LONG_ABSENCE] =
        "all other PEs have long been waiting for this one's next call, so the PEs now run freely",
    [ORIEL_INEXACT_POLLS] =
        "the PEs have long only polled or waited, and now run freely. The job hangs unless such a "
        "loop ends by itself. If it does, raise ORIEL_TURN_LIMIT",
};

/* oshrun --explore looks for the first words. */
void oriel_warn_inexact(enum oriel_inexact_reason reason, struct oriel_site site) {
    if (!oriel_turns_mark_inexact(reason)) return;
    char *line = site.caller ? oriel_line_of(site.caller) : NULL;
    oriel_warn(site, "this run is not exact: %s%s%s", explanations[reason], line ? "\n    at " : "",
               line ? line : "");
    free(line);
}

void oriel_give_up_schedule(enum oriel_inexact_reason reason, struct oriel_site site) {
    if (oriel_turns_released()) return;
    oriel_warn_inexact(reason, site);
    oriel_turns_release();
}
