/* Finds the program's own line in a call stack. The caller frees the texts. */
#ifndef ORIEL_TOOLS_COMMON_SYMBOLS_LINES_H
#define ORIEL_TOOLS_COMMON_SYMBOLS_LINES_H

#include "tools/common/symbols/call_stack.h"
#include "tools/common/symbols/source_frames.h"

enum { ORIEL_MOST_FRAMES = 64 };

/* A stack with its inlined calls, from the innermost frame to main. */
size_t oriel_stack_frames(oriel_stack_id stack, struct oriel_frame frames[ORIEL_MOST_FRAMES]);

/* The program's own innermost frame, or else the first. NULL if there are no frames. */
const struct oriel_frame *oriel_own_frame(const struct oriel_frame *frames, size_t count);

/* The place of that frame, in a stack or at a return address. */
char *oriel_stack_line(oriel_stack_id stack);
char *oriel_line_of(const void *caller);

#endif
