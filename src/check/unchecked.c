#include "check/unchecked.h"

#include "base/errors.h"
#include "check/lines.h"
#include "check/text.h"
#include "collectives/select.h"
#include "core/team.h"

#include <stdlib.h>

enum { MOST_GAPS = 64, TEXT_BYTES = 256 };

static struct gap {
    const char *_Atomic what;
    const void *_Atomic caller;
} gaps[MOST_GAPS];

void oriel_unchecked(const char *what, const void *caller) {
    for (struct gap *gap = gaps; gap < gaps + MOST_GAPS; gap++) {
        const char *known = gap->what;
        if (!known && atomic_compare_exchange_strong(&gap->what, &known, what)) {
            gap->caller = caller;
            return;
        }
        if (known == what || !strcmp(known, what)) return;
    }
}

struct gap_text {
    char what[TEXT_BYTES], line[TEXT_BYTES];
};

static void describe_own(struct gap_text *texts, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const char *what = atomic_exchange(&gaps[i].what, NULL);
        if (!what) return;
        snprintf(texts[i].what, TEXT_BYTES, "%s", what);
        char *line = gaps[i].caller ? oriel_line_of(gaps[i].caller) : NULL;
        if (line) snprintf(texts[i].line, TEXT_BYTES, "%s", line);
        free(line);
    }
}

static void print_summary(const char *routine, struct gap_text *all, size_t each) {
    char *summary;
    size_t length, total = each * (size_t)oriel_job.npes;
    FILE *text = oriel_open_text(&summary, &length);
    for (size_t i = 0; i < total; i++) {
        if (!all[i].what[0]) continue;
        fprintf(text, "\n    %s", all[i].what);
        if (all[i].line[0]) fprintf(text, " (PE %zu at %s)", i / each, all[i].line);
        for (size_t later = i + 1; later < total; later++)
            if (!strcmp(all[later].what, all[i].what)) all[later].what[0] = '\0';
    }
    fclose(text);
    oriel_warn((struct oriel_site){routine, NULL}, "this went unchecked:%s", summary);
    free(summary);
}

bool oriel_unchecked_summarize(const struct oriel_call *call) {
    uint64_t most = 0;
    while (most < MOST_GAPS && gaps[most].what) most++;
    oriel_group_agree(call, oriel_world_group(), ORIEL_OP_MAX, &most, 1);
    if (!most) return false;
    struct gap_text *own = oriel_allocate(most, sizeof *own);
    struct gap_text *all = oriel_allocate(most * (size_t)oriel_job.npes, sizeof *all);
    describe_own(own, most);
    oriel_group_gather(call, oriel_world_group(), all, own, most * sizeof *own);
    if (oriel_job.pe == 0) print_summary(call->site.routine, all, most);
    free(own);
    free(all);
    return true;
}
