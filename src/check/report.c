#include "check/report.h"

#include "base/errors.h"
#include "base/hooks.h"
#include "base/progress.h"
#include "base/wait.h"
#include "check/lines.h"

#include <stdlib.h>

enum { PATIENCE_MS = 30000 };

/* A stack of one frame says no more than the message does. */
static void print_stack(FILE *text, const struct oriel_side *side) {
    struct oriel_frame frames[ORIEL_MOST_FRAMES];
    size_t count = oriel_stack_frames(side->stack, frames), own = 0;
    for (size_t i = 0; i < count; i++)
        if (!frames[i].is_library) frames[own++] = frames[i];
    if (own < 2) return;
    fprintf(text, "\n    Stack of %s%sPE %d:", side->role ? side->role : "",
            side->role ? " on " : "", side->pe);
    for (size_t i = 0; i < own; i++)
        fprintf(text, "\n        #%zu %s%s%s", i, frames[i].function,
                frames[i].function[0] ? " at " : "", frames[i].place);
}

void oriel_report_only(const struct oriel_finding *finding, const char *message) {
    struct oriel_report report;
    fputs(message, oriel_report_begin(&report));
    for (size_t i = 0; i < ORIEL_MOST_SIDES; i++) print_stack(report.text, &finding->sides[i]);
    fclose(report.text);
    fflush(stdout);
    oriel_note((struct oriel_site){finding->routine, NULL}, "%s", report.bytes);
    free(report.bytes);
}

bool oriel_already_reported(const struct oriel_finding *finding) {
    (void)finding;
    return false; /* the first finding ends the job */
}

void oriel_report(const struct oriel_finding *finding, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    oriel_report_fatal(finding, "%s", oriel_vformat(format, arguments));
    va_end(arguments);
}

void oriel_report_at(enum oriel_finding_kind kind, struct oriel_site site, const char *format,
                     ...) {
    oriel_stack_id stack = oriel_stack_capture(oriel_program_site(site).caller);
    struct oriel_finding finding = {kind, site.routine, {{.pe = oriel_job.pe, .stack = stack}}};
    if (oriel_already_reported(&finding)) return;
    va_list arguments;
    va_start(arguments, format);
    char *message = oriel_vformat(format, arguments), *line = oriel_stack_line(stack);
    va_end(arguments);
    oriel_report(&finding, "%s%s%s", message, stack ? "\n    at " : "", stack ? line : "");
    free(message);
    free(line);
}

void oriel_report_fatal(const struct oriel_finding *finding, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    oriel_report_only(finding, oriel_vformat(format, arguments));
    va_end(arguments);
    oriel_abort_job(EXIT_FAILURE);
}

FILE *oriel_report_begin(struct oriel_report *report) {
    return report->text = oriel_open_text(&report->bytes, &report->length);
}

void oriel_report_finish(struct oriel_report *report, const struct oriel_finding *finding) {
    fclose(report->text);
    oriel_report(finding, "%s", report->bytes);
    free(report->bytes);
}

void oriel_report_end(struct oriel_report *report, const char *routine) {
    fclose(report->text);
    oriel_fail((struct oriel_site){routine, NULL}, "%s", report->bytes);
}

void oriel_wait_for_report(void) {
    fflush(NULL);
    for (int i = 0; i < PATIENCE_MS; i++) {
        oriel_progress();
        oriel_sleep_ns(1000000);
    }
    oriel_abort_job(1);
}
