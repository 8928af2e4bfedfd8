#include "tools/check/deadlock/hints.h"

#include "core/conditions.h"
#include "tools/check/memory/objects.h"
#include "tools/check/races/milestones.h"
#include "tools/check/report/report.h"
#include "tools/common/symbols/lines.h"

#include <stdlib.h>

enum { MOST_WRITES = 8 };

/* One PE's copy of a word. */
struct copy {
    size_t count;
    struct oriel_flag_write writes[MOST_WRITES];
    bool was_awaited;
    uint32_t awaited_serial; /* of the newest write that its PE's last wait on it saw */
};

/* Empty for a PE of another host. */
static struct copy look_at(int pe, struct oriel_place place) {
    struct copy copy = {0};
    if (!oriel_host_flags || !oriel_histories[pe].header) return copy;
    const struct oriel_history *history = &oriel_histories[pe];
    copy.count = oriel_flag_writes(history, place, copy.writes, MOST_WRITES);
    struct oriel_approach approach;
    oriel_milestones_read(history, history->header->last_milestone, &approach);
    const struct oriel_milestone *wait = oriel_find_wait(&approach, place);
    copy.was_awaited = wait;
    copy.awaited_serial = wait ? wait->writes[0].serial : 0;
    return copy;
}

/* The newest write that is by this PE, or else the newest that is not. NULL if there is none. */
static const struct oriel_flag_write *find_write(const struct copy *copy, bool by_this_pe) {
    for (size_t i = 0; i < copy->count; i++)
        if ((copy->writes[i].pe == oriel_runtime.job->pe) == by_this_pe) return &copy->writes[i];
    return NULL;
}

static void print_write(FILE *text, const struct oriel_flag_write *write) {
    struct oriel_code code[ORIEL_STACK_DEPTH];
    fprintf(text, "PE %d", write->pe);
    if (!oriel_stack_code(write->stack, code)) return;
    char *line = oriel_stack_line(write->stack);
    fprintf(text, " at %s", line);
    free(line);
}

void oriel_print_writers(FILE *text, struct oriel_place place) {
    struct copy copy = look_at(oriel_runtime.job->pe, place);
    if (!copy.count) return;
    fputs(", as last written by ", text);
    print_write(text, copy.writes);
}

/* NULL if the entry has a hint that is as good. */
static FILE *open_hint(struct oriel_blocked_pe *entry, enum oriel_hint hint) {
    if (entry->hint >= hint) return NULL;
    entry->hint = hint;
    return fmemopen(entry->hint_text, sizeof entry->hint_text - 1, "w");
}

static bool has_run_past(const struct oriel_awaited_word *word) {
    return word->cmp == SHMEM_CMP_EQ && oriel_compare(word->wanted, SHMEM_CMP_GT, 0, word->type) &&
           oriel_compare(word->found, SHMEM_CMP_GT, word->wanted, word->type);
}

/* Whether this PE has written last, over another's write that no wait has seen. */
static bool is_wiped_out(const struct copy *own, const struct oriel_awaited_word *word) {
    const struct oriel_flag_write *others = find_write(own, false);
    return others && others != own->writes && others->serial > own->awaited_serial && !word->found;
}

/* A PE whose copy has the value, although it was meant for this PE's. -1 if there is none. */
static int find_other_copy(const struct oriel_awaited_word *word) {
    const struct oriel_segment *segment = &oriel_runtime.segments[word->place.segment];
    for (int pe = 0; segment->reach && pe < oriel_runtime.job->npes; pe++) {
        if (pe == oriel_runtime.job->pe || !segment->reach[pe] || !oriel_histories[pe].header)
            continue;
        uint64_t value = oriel_read_word(segment->reach[pe] + word->place.offset, word->type);
        if (!oriel_compare(value, word->cmp, word->wanted, word->type)) continue;
        struct copy copy = look_at(pe, word->place);
        bool is_shared_counter = copy.count > 1 && find_write(&copy, true);
        if (!copy.was_awaited || is_shared_counter) return pe;
    }
    return -1;
}

static void hint_at_unwritten(struct oriel_blocked_pe *entry, const struct oriel_awaited_word *word,
                              const char *name) {
    int me = oriel_runtime.job->pe, other = find_other_copy(word);
    FILE *text = open_hint(entry, other < 0 ? ORIEL_HINT_NEVER_WRITTEN : ORIEL_HINT_OTHER_COPY);
    if (!text) return;
    oriel_advise(text, "No other PE has written PE %d's copy of %s since the last barrier.", me,
                 name);
    if (other >= 0) {
        struct copy copy = look_at(other, word->place);
        oriel_advise(text, "PE %d's copy does have such a value", other);
        if (copy.count) fputs(", from ", text);
        if (copy.count) print_write(text, copy.writes);
        fputs(". A wait sees only its own PE's copy, so send the value to each PE that waits.",
              text);
    }
    fclose(text);
}

void oriel_hint_at_word(struct oriel_blocked_pe *entry, const struct oriel_awaited_word *word) {
    int me = oriel_runtime.job->pe;
    struct copy own = look_at(me, word->place);
    bool sees_all =
        oriel_host_flags && !oriel_host_flags->unseen && !oriel_own_history()->header->lost;
    char *name = oriel_object_name(word->place);
    FILE *text = NULL;
    if (has_run_past(word) && (text = open_hint(entry, ORIEL_HINT_RUN_PAST))) {
        oriel_advise(
            text,
            "On PE %d, %s is already past the value that it waits for. If it is a counter, "
            "wait with SHMEM_CMP_GE, for a value that grows with each round.",
            me, name);
    } else if (is_wiped_out(&own, word) && (text = open_hint(entry, ORIEL_HINT_WIPED_OUT))) {
        oriel_advise(text, "PE %d has cleared %s after the signal from ", me, name);
        print_write(text, find_write(&own, false));
        fputs(
            ". Clear a flag before the acknowledgement or the barrier that lets its sender go on.",
            text);
    } else if (sees_all && !find_write(&own, false)) {
        hint_at_unwritten(entry, word, name);
    }
    if (text) fclose(text);
    free(name);
}

void oriel_hint_at_plain_loads(struct oriel_blocked_pe *entry) {
    FILE *text = open_hint(entry, ORIEL_HINT_PLAIN_LOADS);
    if (!text) return;
    oriel_advise(text,
                 "A loop of plain loads may never see another PE's write, since the compiler can "
                 "move the load out of it. If PE %d waits for a flag, use shmem_wait_until.",
                 oriel_runtime.job->pe);
    fclose(text);
}
