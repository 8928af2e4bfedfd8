/* Reports a finding: a first line in the form of Oriel's errors, a line for each PE or access, and
 * then the call stacks. Any thread may call these, also with a lock held: they call no routine of
 * OpenSHMEM's and wait for no PE, except to end the job. */
#ifndef ORIEL_TOOLS_CHECK_REPORT_REPORT_H
#define ORIEL_TOOLS_CHECK_REPORT_REPORT_H

#include "tools/check/report/finding.h"
#include "tools/common/text.h"

/* Ends the job, unless --keep-going or a suppression says otherwise. The message gives each side's
 * line itself, from oriel_stack_line. */
void oriel_report(const struct oriel_finding *finding, const char *format, ...)
    __attribute__((format(printf, 2, 3), cold));

/* The same for one side, which is this thread's call. Adds its line to the message. */
void oriel_report_at(enum oriel_finding_kind kind, struct oriel_site site, const char *format, ...)
    __attribute__((format(printf, 3, 4), cold));

/* A warning about this thread's call, with its line and then the advice. It never ends the job, and
 * fails the run only under --strict. */
void oriel_report_suspicious(struct oriel_site site, const char *advice, const char *format, ...)
    __attribute__((format(printf, 3, 4), cold));

/* Whether a PE of this host has printed such a warning for the line. */
bool oriel_was_warned_of(oriel_stack_id stack);

/* Always ends the job, for a finding that the program cannot run past. Every oriel_fail is such a
 * finding. */
_Noreturn void oriel_report_fatal(const struct oriel_finding *finding, const char *format, ...)
    __attribute__((format(printf, 2, 3), cold));

/* Prints and records a finding whose caller ends the job in a way of its own. */
void oriel_report_only(const struct oriel_finding *finding, const char *message);

/* The same, unless another PE or thread of this host is already ending the job with a finding. */
void oriel_report_last(const struct oriel_finding *finding, const char *message);

/* Makes an oriel_fail a fatal finding of misuse. */
_Noreturn void oriel_report_error(struct oriel_site site, const char *message);

/* Whether this PE has dealt with that kind and those stacks before. It is cheap, so a caller that
 * may be in a loop asks before it builds a message. */
bool oriel_already_reported(const struct oriel_finding *finding);
bool oriel_already_reported_at(enum oriel_finding_kind kind, struct oriel_site site);

/* Builds a message piece by piece. */
struct oriel_report {
    FILE *text;
    char *bytes;
    size_t length;
};

FILE *oriel_report_begin(struct oriel_report *report);

/* Adds an indented line. Returns true, so that a rule of advice can end with it. */
bool oriel_advise(FILE *text, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Passes it to oriel_report, and frees it. */
void oriel_report_finish(struct oriel_report *report, const struct oriel_finding *finding);

/* For the PEs that leave a fatal report to another. */
_Noreturn void oriel_wait_for_report(void);

#endif
