#include "tools/common/text.h"

#include "base/errors.h"

static _Noreturn void out_of_memory(void) {
    oriel_note((struct oriel_site){"oshrun --check", NULL}, "no memory is left for a report");
    oriel_abort_job(1);
}

char *oriel_vformat(const char *format, va_list arguments) {
    char *text;
    if (vasprintf(&text, format, arguments) < 0) out_of_memory();
    return text;
}

char *oriel_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = oriel_vformat(format, arguments);
    va_end(arguments);
    return text;
}

FILE *oriel_open_text(char **bytes, size_t *length) {
    FILE *text = open_memstream(bytes, length);
    if (!text) out_of_memory();
    return text;
}
