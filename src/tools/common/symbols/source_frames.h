/* Turns a return address into the frames that a report shows. An address is looked up once, and any
 * thread may ask. */
#ifndef ORIEL_TOOLS_COMMON_SYMBOLS_SOURCE_FRAMES_H
#define ORIEL_TOOLS_COMMON_SYMBOLS_SOURCE_FRAMES_H

#include "tools/common/symbols/inspect.h"

#include <stdio.h>

/* Its texts last as long as the process. */
struct oriel_frame {
    const char *function, *file; /* empty if unknown */
    int line;
    const char *module;
    const char *bare_place; /* "file.c:12", or "program+0x1a2b" if the line is unknown */
    const char *place;      /* the same, and then in brackets what is missing */
    enum { ORIEL_MISSES_NOTHING, ORIEL_MISSES_DEBUG_INFO, ORIEL_MISSES_LIBDW } misses;
    bool is_library; /* of the system or of Oriel, so not the program's own */
    bool is_main;
};

/* A frame for each inlined call, innermost first, and at least one. */
const struct oriel_frame *oriel_code_frames(struct oriel_code code, size_t *count);

/* Starts a new line with the frame, as a report's stack shows it. */
void oriel_print_frame(FILE *to, size_t number, const struct oriel_frame *frame);

/* The rest of a path that lies under the working directory, or all of another. */
const char *oriel_relative_path(const char *path);

#endif
