/* Tells a load whose value is computed with from one that only copies, by reading the instructions
 * after it. Copying unwritten memory, as in a struct or a partly filled buffer, is no fault. */
#ifndef ORIEL_TOOLS_CHECK_MEMORY_LOAD_USE_H
#define ORIEL_TOOLS_CHECK_MEMORY_LOAD_USE_H

#include <stdbool.h>

/* `caller` is where the instrumentation's call for the load returns. False unless the value is
 * computed with, compared or printed before the next branch, and so on all but x86-64, and in a
 * build without Capstone. */
bool oriel_load_is_used(const void *caller);

#endif
