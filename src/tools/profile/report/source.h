/* From a site's return addresses to the program's lines. Only the PE that writes the files asks. */
#ifndef ORIEL_TOOLS_PROFILE_REPORT_SOURCE_H
#define ORIEL_TOOLS_PROFILE_REPORT_SOURCE_H

#include "tools/common/symbols/source_frames.h"
#include "tools/profile/pe_profile.h"

struct source_line {
    const struct oriel_frame *frame; /* NULL if unknown */
};

struct short_text {
    char text[512];
};

/* The program's own lines that lead to a call, innermost first. An unknown line has no callers. */
struct source_path {
    int depth;
    struct source_line lines[SITE_FRAMES];
};

struct source_path source_find(const struct pe_profile *profile, const struct site_record *site);

/* "file.c:12", or "program+0x1a2b" without debug information. */
struct short_text source_place(const struct source_line *line);

/* What the line says, or nothing if its file cannot be read. */
struct short_text source_text(const struct source_line *line);

/* What the user can do to get the line's number, or NULL. */
const char *source_remedy(const struct source_line *line);

#endif
