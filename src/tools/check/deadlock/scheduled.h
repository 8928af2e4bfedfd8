/* What the checker does for the scheduler: it judges loops that poll, and reports deadlocks. */
#ifndef ORIEL_TOOLS_CHECK_DEADLOCK_SCHEDULED_H
#define ORIEL_TOOLS_CHECK_DEADLOCK_SCHEDULED_H

#include "base/blocking.h"
#include "tools/common/spin_tracer.h"

extern const struct oriel_spin_tracer oriel_scheduled_spin_tracer;

/* In a job that is not checked, keeps track of the locks that a report must name. */
void oriel_scheduled_lock_call(const struct oriel_lock_call *call);

/* Collective. Unless the job is `checked`, the checker has seen none of its calls. */
_Noreturn void oriel_report_scheduled_deadlock(const struct oriel_call *call,
                                               const struct oriel_polled_word *polls, bool checked);

#endif
