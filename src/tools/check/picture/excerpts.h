/* The lines of source that a picture shows, gathered while it is written. */
#ifndef ORIEL_TOOLS_CHECK_PICTURE_EXCERPTS_H
#define ORIEL_TOOLS_CHECK_PICTURE_EXCERPTS_H

#include "tools/common/symbols/source_frames.h"

enum { ORIEL_MOST_EXCERPT_LINES = 400 };

struct oriel_excerpts {
    size_t count;
    struct oriel_excerpt_line {
        const char *file;
        int number;
    } lines[ORIEL_MOST_EXCERPT_LINES];
};

/* Adds the frame's line and those around it, as far as there is room. */
void oriel_excerpts_add(struct oriel_excerpts *excerpts, const struct oriel_frame *frame);

/* A JSON array with [file, number, text] for each line that can be read. */
void oriel_excerpts_print(FILE *to, const struct oriel_excerpts *excerpts);

#endif
