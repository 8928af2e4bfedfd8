/* Finds the program's own line in a call stack. The caller frees the texts. */
#ifndef ORIEL_TOOLS_COMMON_SYMBOLS_LINES_H
#define ORIEL_TOOLS_COMMON_SYMBOLS_LINES_H

#include "tools/common/symbols/call_stack.h"
#include "tools/common/symbols/source_frames.h"

enum { ORIEL_MOST_FRAMES = 128 };

/* A stack with its inlined calls, from the innermost frame to main. */
size_t oriel_stack_frames(oriel_stack_id stack, struct oriel_frame frames[ORIEL_MOST_FRAMES]);

/* The program's own innermost frame, or else the first. NULL if there are no frames. */
const struct oriel_frame *oriel_own_frame(const struct oriel_frame *frames, size_t count);

/* The frame where the user's code calls into the layers of library that lead to that one, or else
 * that one itself. Templates, headers, and code from another folder or module than the outermost
 * frame's count as such layers. */
const struct oriel_frame *oriel_user_frame(const struct oriel_frame *frames, size_t count);

/* The place of the program's own innermost frame, in a stack or at a return address. If the user's
 * frame is another, its place follows, as in "queue.hpp:11 (called from main.cpp:20)". */
char *oriel_stack_line(oriel_stack_id stack);
char *oriel_line_of(const void *caller);

/* Whether the program's own innermost frames are on one line, as those of the copies of a call in
 * an unrolled loop are. Slow at first. */
bool oriel_same_line(oriel_stack_id a, oriel_stack_id b);

#endif
