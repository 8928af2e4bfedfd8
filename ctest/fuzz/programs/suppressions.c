/* The input is a file of suppressions. Checks that a bad file's message names a line that is there,
 * and that a pattern matches its own text. */
#include "base/errors.h"
#include "fuzz_target.h"
#include "tools/check/report/suppression_file.h"

#include <fnmatch.h>

/* The parser needs these from the runtime only when it allocates. */
void *oriel_allocate(size_t count, size_t size) {
    void *memory = calloc(count, size);
    assert(memory);
    return memory;
}

void oriel_note(struct oriel_site site, const char *format, ...) { (void)site, (void)format; }

void oriel_abort_job(int status) {
    (void)status;
    abort();
}

static void check_glob(const char *glob) {
    char *literal = strdup(glob), *end = literal;
    for (const char *at = glob; *at; at++)
        if (*at != '*') *end++ = *(at += *at == '\\');
    *end = '\0';
    assert(fnmatch(glob, literal, 0) == 0);
    free(literal);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = oriel_suppression_text((const char *)data, size);
    if (!text) return 0;
    struct oriel_suppression *list = NULL;
    char *complaint = oriel_suppressions_parse(text, &list);
    long lines = 1;
    for (const char *at = text; *at; at++) lines += *at == '\n' || (*at == '\r' && at[1] != '\n');
    assert(!complaint || (strtol(complaint, NULL, 10) > 0 && strtol(complaint, NULL, 10) <= lines));
    for (struct oriel_suppression *next; list; list = next) {
        next = list->next;
        assert(oriel_finding_rules[list->kind].can_be_suppressed);
        check_glob(list->glob);
        free(list);
    }
    free(complaint);
    free(text);
    return 0;
}
