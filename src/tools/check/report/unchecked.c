#include "tools/check/report/unchecked.h"

#include "base/errors.h"
#include "core/team.h"
#include "platform/platform.h"
#include "tools/check/report/sarif.h"
#include "tools/check/report/verdict.h"
#include "tools/common/runtime.h"
#include "tools/common/symbols/lines.h"
#include "tools/common/text.h"

#include <stdlib.h>

enum { MOST_GAPS = 64, TEXT_BYTES = 256 };

static struct gap {
    const char *_Atomic what;
    const void *_Atomic caller;
    atomic_bool fails;
} gaps[MOST_GAPS];

static void note(const char *what, const void *caller, bool fails) {
    for (struct gap *gap = gaps; gap < gaps + MOST_GAPS; gap++) {
        const char *known = gap->what;
        if (!known && atomic_compare_exchange_strong(&gap->what, &known, what)) {
            gap->caller = caller;
            gap->fails = fails;
            if (fails) oriel_verdict_fail();
            return;
        }
        if (known == what || !strcmp(known, what)) return;
    }
}

void oriel_unchecked(const char *what, const void *caller) {
    note(what, caller, oriel_runtime.settings->strict.value);
}

void oriel_unchecked_excused(const char *what, const void *caller) { note(what, caller, false); }

struct gap_text {
    int pe;
    bool fails;
    char what[TEXT_BYTES], line[TEXT_BYTES];
};

static size_t own_count(void) {
    size_t count = 0;
    while (count < MOST_GAPS && gaps[count].what) count++;
    return count;
}

/* Returns `count` texts, of which the last may be empty. */
static struct gap_text *take_own(size_t count) {
    struct gap_text *texts = oriel_allocate(count, sizeof *texts);
    for (size_t i = 0; i < count; i++) {
        const char *what = atomic_exchange(&gaps[i].what, NULL);
        if (!what) break;
        texts[i].pe = oriel_runtime.job->pe;
        texts[i].fails = gaps[i].fails;
        snprintf(texts[i].what, TEXT_BYTES, "%s", what);
        char *line = gaps[i].caller ? oriel_line_of(gaps[i].caller) : NULL;
        if (line) snprintf(texts[i].line, TEXT_BYTES, "%s", line);
        free(line);
    }
    return texts;
}

static uint64_t fingerprint_of(const struct gap_text *gap) {
    return oriel_hash_bytes(0, gap->what, strlen(gap->what));
}

static void print_summary(const char *routine, struct gap_text *all, size_t count) {
    char *summary;
    size_t length;
    bool fails = false;
    FILE *text = oriel_open_text(&summary, &length);
    for (struct gap_text *gap = all; gap < all + count; gap++) {
        if (!gap->what[0]) continue;
        char *entry = gap->line[0] ? oriel_format("%s (PE %d at %s)", gap->what, gap->pe, gap->line)
                                   : oriel_format("%s", gap->what);
        fprintf(text, "\n    %s", entry);
        oriel_sarif_add(&(struct oriel_finding){.kind = ORIEL_FINDING_UNCHECKED}, entry, gap->fails,
                        fingerprint_of(gap));
        fails |= gap->fails;
        free(entry);
        for (struct gap_text *later = gap + 1; later < all + count; later++)
            if (!strcmp(later->what, gap->what)) later->what[0] = '\0';
    }
    fclose(text);
    if (length)
        oriel_note((struct oriel_site){routine, NULL}, "%s this went unchecked:%s",
                   fails ? "--strict fails the run, since" : "warning:", summary);
    free(summary);
}

void oriel_unchecked_summarize(const struct oriel_call *call) {
    uint64_t most = own_count();
    oriel_runtime.agree(call, oriel_runtime.world, ORIEL_OP_MAX, &most, 1);
    if (!most) return;
    size_t total = most * (size_t)oriel_runtime.job->npes;
    struct gap_text *own = take_own(most), *all = oriel_allocate(total, sizeof *all);
    oriel_runtime.gather(call, oriel_runtime.world, all, own, most * sizeof *own);
    if (oriel_runtime.job->pe == 0) print_summary(call->site.routine, all, total);
    free(own);
    free(all);
}

void oriel_unchecked_summarize_own(const char *routine) {
    size_t count = own_count();
    if (!count) return;
    struct gap_text *own = take_own(count);
    for (struct gap_text *gap = own; gap < own + count; gap++)
        if (!oriel_verdict_add_warning(fingerprint_of(gap))) gap->what[0] = '\0';
    print_summary(routine, own, count);
    free(own);
}
