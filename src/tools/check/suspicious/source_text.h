/* A call's arguments as the program's source writes them. The same values can come from a slip or
 * from a right expression, and only the text tells which. This reads no more of C, C++ or Fortran
 * than comments, brackets and assignments, so it serves only to confirm what the values suggest. */
#ifndef ORIEL_TOOLS_CHECK_SUSPICIOUS_SOURCE_TEXT_H
#define ORIEL_TOOLS_CHECK_SUSPICIOUS_SOURCE_TEXT_H

#include "base/call.h"

enum { ORIEL_MOST_ARGUMENTS = 12 };

struct oriel_source_call {
    char *code;                            /* the file, without its comments */
    const char *start;                     /* of the call in it */
    char *arguments[ORIEL_MOST_ARGUMENTS]; /* without spaces */
    size_t count;
    bool is_fortran;
};

/* For a call that this thread is in. The count is 0 if the file cannot be read, or if its line has
 * no such call, as when a macro makes it. Otherwise it is at least 2. */
struct oriel_source_call oriel_source_call_at(struct oriel_site site);
void oriel_source_call_free(struct oriel_source_call *call);

/* The argument, followed by what is assigned to each name in it, and to the names in that.
 * The caller frees it. */
char *oriel_source_with_definitions(const struct oriel_source_call *call, size_t argument);

/* Whether the file declares a name in the expression as a pointer to bytes, or casts it to one. */
bool oriel_source_uses_as_bytes(const struct oriel_source_call *call, const char *expression);

/* Whether the line of any call that has led to this one has the word. */
bool oriel_source_of_callers_has(struct oriel_site site, const char *word);

#endif
