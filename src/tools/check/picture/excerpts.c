#include "tools/check/picture/excerpts.h"

#include "tools/common/json.h"
#include "tools/common/symbols/source_text.h"

#include <stdlib.h>
#include <string.h>

enum { LINES_AROUND = 3, LONGEST_LINE = 400 };

static bool has_line(const struct oriel_excerpts *excerpts, const char *file, int number) {
    for (size_t i = 0; i < excerpts->count; i++)
        if (excerpts->lines[i].number == number && !strcmp(excerpts->lines[i].file, file))
            return true;
    return false;
}

void oriel_excerpts_add(struct oriel_excerpts *excerpts, const struct oriel_frame *frame) {
    if (!frame->line) return;
    for (int number = frame->line - LINES_AROUND; number <= frame->line + LINES_AROUND; number++)
        if (excerpts->count < ORIEL_MOST_EXCERPT_LINES && !has_line(excerpts, frame->file, number))
            excerpts->lines[excerpts->count++] = (struct oriel_excerpt_line){frame->file, number};
}

void oriel_excerpts_print(FILE *to, const struct oriel_excerpts *excerpts) {
    fputc('[', to);
    for (size_t i = 0, printed = 0; i < excerpts->count; i++) {
        const struct oriel_excerpt_line *line = &excerpts->lines[i];
        char *text = oriel_source_text(line->file, line->number);
        if (!text) continue;
        if (strlen(text) > LONGEST_LINE) memcpy(text + LONGEST_LINE - 3, "...", sizeof "...");
        fputs(printed++ ? ",[" : "[", to);
        oriel_json_string(to, oriel_relative_path(line->file));
        fprintf(to, ",%d,", line->number);
        oriel_json_string(to, text);
        fputc(']', to);
        free(text);
    }
    fputc(']', to);
}
