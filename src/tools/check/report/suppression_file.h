/* Parses the file of --suppress, which has ThreadSanitizer's format. It needs no running job. */
#ifndef ORIEL_TOOLS_CHECK_REPORT_SUPPRESSION_FILE_H
#define ORIEL_TOOLS_CHECK_REPORT_SUPPRESSION_FILE_H

#include "tools/check/report/finding.h"

struct oriel_suppression {
    struct oriel_suppression *next;
    enum oriel_finding_kind kind;
    bool top_only; /* matches only the program's innermost frame */
    char glob[];   /* for fnmatch */
};

/* Returns a file's content as allocated UTF-8 with no byte order mark, or NULL if it is not text.
 */
char *oriel_suppression_text(const char *content, size_t bytes);

/* Puts the text's suppressions at the head of `list`. Returns NULL, or an allocated description of
 * the first bad line, which starts with that line's number. */
char *oriel_suppressions_parse(const char *text, struct oriel_suppression **list);

#endif
