#include "tools/profile/report/source.h"

#include "tools/common/symbols/source_text.h"
#include "tools/profile/profile.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct oriel_code code_of(const struct pe_profile *profile, const struct site_record *site,
                                 int frame) {
    return (struct oriel_code){profile->modules + site->frames[frame].module,
                               site->frames[frame].offset};
}

struct source_path source_find(const struct pe_profile *profile, const struct site_record *site) {
    struct source_path path = {0};
    for (int i = 0; i < site->depth; i++) {
        struct oriel_code code = code_of(profile, site, i);
        if (!code.module[0]) break;
        size_t count;
        const struct oriel_frame *frames = oriel_code_frames(code, &count);
        for (const struct oriel_frame *frame = frames; frame < frames + count; frame++) {
            if (frame->is_library) continue;
            /* If inlined calls make the path too long, it still ends at the outermost line. */
            path.depth += path.depth < SITE_FRAMES;
            path.lines[path.depth - 1].frame = frame;
            if (frame->is_main) return path;
        }
    }
    return path;
}

struct short_text source_place(const struct source_line *line) {
    struct short_text result;
    snprintf(result.text, sizeof result.text, "%s",
             line->frame ? line->frame->bare_place : "an unknown line");
    return result;
}

const char *source_remedy(const struct source_line *line) {
    if (!line->frame || line->frame->misses == ORIEL_MISSES_NOTHING) return NULL;
    return line->frame->misses == ORIEL_MISSES_LIBDW
               ? "Rebuild Oriel with libdw (elfutils) to see lines."
               : "Compile with -g to see lines; it does not slow the program.";
}

struct short_text source_text(const struct source_line *line) {
    enum { MOST_BYTES = 200 };
    struct short_text result = {""};
    char *text = oriel_source_text(line->frame->file, line->frame->line);
    if (text) snprintf(result.text, MOST_BYTES, "%s", text + strspn(text, " \t"));
    free(text);
    return result;
}
