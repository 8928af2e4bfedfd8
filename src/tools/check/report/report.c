#include "tools/check/report/report.h"

#include "base/errors.h"
#include "base/hash.h"
#include "base/wait.h"
#include "platform/platform.h"
#include "tools/check/report/fortran_names.h"
#include "tools/check/report/sarif.h"
#include "tools/check/report/suppressions.h"
#include "tools/check/report/verdict.h"
#include "tools/common/runtime.h"
#include "tools/common/symbols/lines.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

enum { PATIENCE_MS = 30000, PASSED_BITS = 12 };

/* A stack of one frame says no more than the message does. */
static void print_stack(FILE *text, const struct oriel_side *side) {
    struct oriel_frame frames[ORIEL_MOST_FRAMES];
    size_t count = oriel_stack_frames(side->stack, frames), own = 0;
    for (size_t i = 0; i < count; i++)
        if (!frames[i].is_library) frames[own++] = frames[i];
    if (own < 2) return;
    fprintf(text, "\n    Stack of %s%sPE %d:", side->role ? side->role : "",
            side->role ? " on " : "", side->pe);
    for (size_t i = 0; i < own; i++) oriel_print_frame(text, i, &frames[i]);
}

/* NULL unless the finding is about one call, which this thread is making from Fortran. */
static const char *fortran_symbol_of(const struct oriel_finding *finding) {
    const void *caller = oriel_runtime.forwarding().program;
    if (!caller || finding->kind == ORIEL_FINDING_CRASH || finding->sides[1].stack ||
        finding->sides[0].stack != oriel_stack_capture(caller))
        return NULL;
    return oriel_fortran_symbol((struct oriel_site){finding->routine, caller});
}

/* One write, so that PEs' reports don't mix. A thread that has crashed may hold stderr's lock. */
static void print(const struct oriel_finding *finding, const char *message) {
    struct oriel_report report;
    const char *symbol = fortran_symbol_of(finding), *routine = symbol ? symbol : finding->routine;
    fprintf(oriel_report_begin(&report), "oriel: PE %d: %.*s: %s", oriel_runtime.job->pe,
            (int)strlen(routine) - !!symbol, routine, message);
    for (size_t i = 0; i < ORIEL_MOST_SIDES; i++) print_stack(report.text, &finding->sides[i]);
    fputc('\n', report.text);
    fclose(report.text);
    if (!ftrylockfile(stdout)) {
        fflush(stdout);
        funlockfile(stdout);
    }
    (void)!write(STDERR_FILENO, report.bytes, report.length);
    free(report.bytes);
}

/* Findings are the same if their kinds and lines are, whatever the PEs and the order. */
static uint64_t fingerprint_of(const struct oriel_finding *finding, const char *message) {
    uint64_t sum = 0;
    for (size_t i = 0; i < ORIEL_MOST_SIDES; i++) {
        if (!finding->sides[i].stack) continue;
        char *line = oriel_stack_line(finding->sides[i].stack);
        sum += oriel_random(&(uint64_t){oriel_hash_bytes(0, line, strlen(line))});
        free(line);
    }
    if (!sum) sum = oriel_hash_bytes(0, message, strlen(message));
    return oriel_random(&(uint64_t){sum + finding->kind}) | 1;
}

void oriel_report_only(const struct oriel_finding *finding, const char *message) {
    print(finding, message);
    oriel_sarif_add(finding, message, true, fingerprint_of(finding, message));
}

void oriel_report_last(const struct oriel_finding *finding, const char *message) {
    if (!oriel_verdict_claim_last_finding()) return;
    oriel_report_only(finding, message);
    oriel_verdict_last_finding_printed();
}

/* A cache of the findings that this PE has already run past. One that has dropped out of it is only
 * slower to recognize. */
static _Atomic uint64_t passed[1 << PASSED_BITS];
static atomic_bool has_passed_any; /* spares a clean run the capture of stacks */

/* 0 for a finding with no stack, which only its message tells from others. */
static uint64_t key_of(const struct oriel_finding *finding) {
    uint64_t key = 0;
    for (size_t i = 0; i < ORIEL_MOST_SIDES; i++)
        key = key * ORIEL_GOLDEN_RATIO + finding->sides[i].stack;
    return key ? key + finding->kind : 0;
}

bool oriel_already_reported(const struct oriel_finding *finding) {
    uint64_t key = key_of(finding);
    return key && passed[oriel_hash_word(key, PASSED_BITS)] == key;
}

static void mark_as_passed(const struct oriel_finding *finding) {
    uint64_t key = key_of(finding);
    passed[oriel_hash_word(key, PASSED_BITS)] = key;
    has_passed_any = true;
}

void oriel_report(const struct oriel_finding *finding, const char *format, ...) {
    if (oriel_already_reported(finding)) return;
    int programs_errno = errno;
    va_list arguments;
    va_start(arguments, format);
    char *message = oriel_vformat(format, arguments);
    va_end(arguments);
    bool suppressed = oriel_is_suppressed(finding);
    if (!suppressed && !oriel_runtime.settings->keep_going.value)
        oriel_report_fatal(finding, "%s", message);
    if (oriel_verdict_add(fingerprint_of(finding, message), suppressed) && !suppressed)
        oriel_report_only(finding, message);
    free(message);
    mark_as_passed(finding);
    errno = programs_errno;
}

static struct oriel_finding finding_at(enum oriel_finding_kind kind, struct oriel_site site) {
    oriel_stack_id stack = site.caller ? oriel_stack_capture(site.caller) : 0;
    return (struct oriel_finding){
        kind, site.routine, {{.pe = oriel_runtime.job->pe, .stack = stack}}};
}

bool oriel_already_reported_at(enum oriel_finding_kind kind, struct oriel_site site) {
    if (!has_passed_any) return false;
    struct oriel_finding finding = finding_at(kind, site);
    return oriel_already_reported(&finding);
}

static char *with_line(const char *message, oriel_stack_id stack) {
    if (!stack) return oriel_format("%s", message);
    char *line = oriel_stack_line(stack), *text = oriel_format("%s\n    at %s", message, line);
    free(line);
    return text;
}

void oriel_report_at(enum oriel_finding_kind kind, struct oriel_site site, const char *format,
                     ...) {
    struct oriel_finding finding = finding_at(kind, site);
    if (oriel_already_reported(&finding)) return;
    va_list arguments;
    va_start(arguments, format);
    char *message = oriel_vformat(format, arguments);
    va_end(arguments);
    char *text = with_line(message, finding.sides[0].stack);
    oriel_report(&finding, "%s", text);
    free(message);
    free(text);
}

static void warn(const struct oriel_finding *finding, const char *message) {
    bool suppressed = oriel_is_suppressed(finding), fails = oriel_runtime.settings->strict.value;
    uint64_t fingerprint = fingerprint_of(finding, message);
    bool is_new = fails ? oriel_verdict_add(fingerprint, suppressed)
                        : !suppressed && oriel_verdict_add_suspicion(fingerprint);
    if (!is_new || suppressed) return;
    print(finding, message);
    oriel_sarif_add(finding, message, fails, fingerprint);
}

void oriel_report_suspicious(struct oriel_site site, const char *advice, const char *format, ...) {
    struct oriel_finding finding = finding_at(ORIEL_FINDING_SUSPICIOUS, site);
    if (oriel_already_reported(&finding)) return;
    int programs_errno = errno;
    va_list arguments;
    va_start(arguments, format);
    char *fault = oriel_vformat(format, arguments);
    va_end(arguments);
    char *located = with_line(fault, finding.sides[0].stack);
    char *message = oriel_format("warning: %s\n    %s", located, advice);
    warn(&finding, message);
    mark_as_passed(&finding);
    free(fault);
    free(located);
    free(message);
    errno = programs_errno;
}

bool oriel_was_warned_of(oriel_stack_id stack) {
    struct oriel_finding finding = {ORIEL_FINDING_SUSPICIOUS, .sides = {{.stack = stack}}};
    return stack && oriel_verdict_has(fingerprint_of(&finding, ""));
}

void oriel_report_fatal(const struct oriel_finding *finding, const char *format, ...) {
    oriel_verdict_fail(); /* in case another PE ends the job first */
    va_list arguments;
    va_start(arguments, format);
    oriel_report_last(finding, oriel_vformat(format, arguments));
    va_end(arguments);
    oriel_abort_job((int)oriel_runtime.settings->error_exitcode.value);
}

void oriel_report_error(struct oriel_site site, const char *message) {
    struct oriel_finding finding = finding_at(ORIEL_FINDING_MISUSE, site);
    oriel_report_fatal(&finding, "%s", with_line(message, finding.sides[0].stack));
}

FILE *oriel_report_begin(struct oriel_report *report) {
    return report->text = oriel_open_text(&report->bytes, &report->length);
}

bool oriel_advise(FILE *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("\n    ", text);
    vfprintf(text, format, arguments);
    va_end(arguments);
    return true;
}

void oriel_report_finish(struct oriel_report *report, const struct oriel_finding *finding) {
    fclose(report->text);
    oriel_report(finding, "%s", report->bytes);
    free(report->bytes);
}

void oriel_wait_for_report(void) {
    fflush(NULL);
    for (int i = 0; i < PATIENCE_MS; i++) {
        oriel_runtime.progress();
        oriel_sleep_ns(1000000);
    }
    oriel_abort_job((int)oriel_runtime.settings->error_exitcode.value);
}
