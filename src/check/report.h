/* A finding: a first line in the form of Oriel's errors, and then a line for each PE or access. */
#ifndef ORIEL_CHECK_REPORT_H
#define ORIEL_CHECK_REPORT_H

#include "base/call.h"

#include <stdio.h>

struct oriel_report {
    FILE *text;
    char *bytes;
    size_t length;
};

FILE *oriel_report_begin(struct oriel_report *report);

/* Prints it and ends the job. */
_Noreturn void oriel_report_end(struct oriel_report *report, const char *routine);

/* For the PEs that leave the report to another. */
_Noreturn void oriel_wait_for_report(void);

char *oriel_format(const char *format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));

#endif
