/* Writing JSON. */
#ifndef ORIEL_TOOLS_COMMON_JSON_H
#define ORIEL_TOOLS_COMMON_JSON_H

#include <stdio.h>

/* Writes a JSON string that is also safe inside a page's <script> element. Bytes that are no part
 * of a UTF-8 character become U+FFFD. */
void oriel_json_string(FILE *to, const char *text);

#endif
