/* Turns addresses and symbols into source lines and names, with the tools of GNU binutils. The
 * caller frees the texts. An address is looked up once, and any thread may ask. */
#ifndef ORIEL_TOOLS_COMMON_SYMBOLS_LINES_H
#define ORIEL_TOOLS_COMMON_SYMBOLS_LINES_H

#include "tools/common/symbols/call_stack.h"

/* Its texts last as long as the process. */
struct oriel_frame {
    const char *function, *file; /* empty if unknown; the file's path is as the compiler gave it */
    int line;
    const char *module;
    const char *place; /* "file.c:12", or "program+0x1a2b" without debug information */
    bool is_library;   /* of the system or of Oriel, so not the program's own */
};

enum { ORIEL_MOST_FRAMES = 64 };

/* A stack with its inlined calls, from the innermost frame to main. */
size_t oriel_stack_frames(oriel_stack_id stack, struct oriel_frame frames[ORIEL_MOST_FRAMES]);

/* The program's own innermost frame, or else the first. NULL if there are no frames. */
const struct oriel_frame *oriel_own_frame(const struct oriel_frame *frames, size_t count);

/* The place of that frame, in a stack or at a return address. */
char *oriel_stack_line(oriel_stack_id stack);
char *oriel_line_of(const void *caller);
char *oriel_line_of_code(struct oriel_code code);

/* Whether that file is the system's, MPI's or Oriel's. */
bool oriel_is_library_module(const char *module);

/* What one return address stands for: a frame for each inlined call, innermost first. */
const struct oriel_frame *oriel_code_frames(struct oriel_code code, size_t *count);

/* Looks many addresses up ahead of their use, with one run of the tool for each module. */
void oriel_look_up_codes(const struct oriel_code *codes, size_t count);

/* A listing of that much machine code, which is empty without objdump. */
char *oriel_disassemble(const void *start, size_t bytes);

char *oriel_source_name(const char *symbol);

/* The rest of a path that lies under the working directory, or all of another. */
const char *oriel_relative_path(const char *path);

#endif
