#include "check/report.h"

#include "base/errors.h"
#include "base/progress.h"
#include "base/wait.h"

#include <stdarg.h>

enum { PATIENCE_MS = 30000 };

static _Noreturn void out_of_memory(void) {
    oriel_fail((struct oriel_site){"oshrun --check", NULL}, "no memory is left for a report");
}

FILE *oriel_report_begin(struct oriel_report *report) {
    report->text = open_memstream(&report->bytes, &report->length);
    if (!report->text) out_of_memory();
    return report->text;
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

char *oriel_format(const char *format, ...) {
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0) out_of_memory();
    return text;
}
