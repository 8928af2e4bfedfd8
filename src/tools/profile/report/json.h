#ifndef ORIEL_TOOLS_PROFILE_REPORT_JSON_H
#define ORIEL_TOOLS_PROFILE_REPORT_JSON_H

#include <stdio.h>

/* Writes a JSON string that is also safe inside a page's <script> element. The thread's locale
 * must be a UTF-8 one; bytes that are no character in it become U+FFFD. */
void json_string(FILE *to, const char *text);

#endif
