#include "tools/check/races/explain.h"

#include "base/errors.h"
#include "tools/check/memory/objects.h"
#include "tools/check/races/advice.h"
#include "tools/check/races/private_cells.h"
#include "tools/check/races/queries.h"
#include "tools/check/report/report.h"
#include "tools/common/runtime.h"

#include <inttypes.h>
#include <stdlib.h>

const char oriel_load_name[] = "load", oriel_store_name[] = "store";

static const char *const verbs[] = {
    [ORIEL_ACCESS_READ] = "reads it",
    [ORIEL_ACCESS_WRITE] = "writes it",
    [ORIEL_ACCESS_ATOMIC_READ] = "reads it atomically",
    [ORIEL_ACCESS_ATOMIC_WRITE] = "updates it atomically",
    [ORIEL_ACCESS_LOCK_HOLD] = "holds it as a lock",
    [ORIEL_ACCESS_LOCK_RELEASE] = "uses it as a lock",
};

static void look_up(struct oriel_race_side *side) {
    const struct oriel_operation *operation = &side->operation;
    side->routine = oriel_query_routine(operation->pe, operation->routine);
    side->line = oriel_query_line(operation->pe, operation->stack);
    oriel_query_approach(operation->pe, operation->milestone, &side->approach);
}

static const char *ordinal_ending(uint32_t number) {
    static const char *const endings[] = {"th", "st", "nd", "rd"};
    return number % 10 > 3 || number / 10 % 10 == 1 ? "th" : endings[number % 10];
}

static void describe_milestone(FILE *text, int pe, const struct oriel_milestone *milestone) {
    char *routine = oriel_query_routine(pe, milestone->routine);
    char *line = oriel_query_line(pe, milestone->stack);
    fputs("\n        after ", text);
    if (milestone->ordinal)
        fprintf(text, "its %" PRIu32 "%s ", milestone->ordinal, ordinal_ending(milestone->ordinal));
    fprintf(text, "%s, at %s", routine, line);
    free(routine);
    free(line);
}

static void describe(FILE *text, const struct oriel_race_side *side, const char *verb) {
    bool plain =
        !strcmp(side->routine, oriel_load_name) || !strcmp(side->routine, oriel_store_name);
    fprintf(text, "\n    PE %d %s %s %s at %s", side->operation.pe, verb, plain ? "with a" : "in",
            side->routine, side->line);
    if (side->approach.count)
        describe_milestone(text, side->operation.pe, side->approach.milestones);
}

static struct oriel_finding finding_of(const struct oriel_operation *earlier,
                                       const struct oriel_operation *later) {
    return (struct oriel_finding){
        ORIEL_FINDING_RACE,
        oriel_own_history()->header->routines[later->routine],
        {{.pe = earlier->pe, .stack = earlier->stack}, {.pe = later->pe, .stack = later->stack}}};
}

/* It is large, and a task's stack may be small. The caller frees it. */
static struct oriel_race *race_of(int pe, const struct oriel_shadow_access *access) {
    const struct oriel_suspect *suspect = &access->suspect;
    struct oriel_race *race = oriel_allocate(1, sizeof *race);
    race->first.operation = suspect->operation;
    race->first.prelude = suspect->prelude;
    race->first.serial = oriel_record_serial(suspect->record);
    race->second.operation = access->operation;
    race->second.prelude = suspect->accessors_prelude;
    race->owner = pe;
    race->place = (struct oriel_place){access->place.segment, suspect->offset};
    race->first_is_complete = suspect->completed;
    race->first_is_known = suspect->known;
    look_up(&race->first);
    look_up(&race->second);
    return race;
}

static struct oriel_side side_of(const struct oriel_race_side *side, const char *verb) {
    const struct oriel_operation *operation = &side->operation;
    return (struct oriel_side){.pe = operation->pe,
                               .stack = operation->stack,
                               .barriers = side->approach.milestones[0].barriers,
                               .moment = {operation->milestone, operation->issued},
                               .routine = side->routine,
                               .verb = verb};
}

/* Frees `object`. `wait_verb` is given only for a wait that has the wrong type. */
static void report(char *object, int pe, const struct oriel_shadow_access *access,
                   const char *wait_verb) {
    struct oriel_race *race = race_of(pe, access);
    struct oriel_finding finding = finding_of(&race->first.operation, &race->second.operation);
    finding.sides[0] = side_of(&race->first, verbs[race->first.operation.kind]);
    finding.sides[1] =
        side_of(&race->second, wait_verb ? wait_verb : verbs[race->second.operation.kind]);
    finding.sides[0].memory = finding.sides[1].memory = object;
    struct oriel_report message;
    FILE *text = oriel_report_begin(&message);
    fprintf(text, "race on %s", object);
    describe(text, &race->first, finding.sides[0].verb);
    describe(text, &race->second, finding.sides[1].verb);
    if (wait_verb)
        oriel_advise(text, "A wait or a test excludes only atomics of its own type.");
    else
        oriel_advise_on_race(text, race);
    oriel_report_finish(&message, &finding);
    free(object);
    free(race->first.routine);
    free(race->first.line);
    free(race->second.routine);
    free(race->second.line);
    free(race);
}

static bool is_new(const struct oriel_shadow_access *access) {
    struct oriel_finding finding = finding_of(&access->suspect.operation, &access->operation);
    return !oriel_already_reported(&finding);
}

static char *name_of(int pe, const struct oriel_shadow_access *access) {
    struct oriel_place place = {access->place.segment, access->suspect.offset};
    if (place.segment == ORIEL_PRIVATE) return oriel_private_cells_name(place.offset);
    char *object = oriel_object_name(place), *name = oriel_format("PE %d's copy of %s", pe, object);
    free(object);
    return name;
}

void oriel_explain_race(int pe, const struct oriel_shadow_access *access) {
    if (is_new(access)) report(name_of(pe, access), pe, access, NULL);
}

void oriel_explain_buffer_race(const void *address, const struct oriel_suspect *earlier,
                               const struct oriel_operation *later) {
    struct oriel_shadow_access access = {
        .operation = *later, .place.segment = ORIEL_PRIVATE, .suspect = *earlier};
    if (is_new(&access))
        report(oriel_format("the private buffer at %p", address), later->pe, &access, NULL);
}

void oriel_explain_wait_type(const struct oriel_shadow_access *wait) {
    if (!is_new(wait)) return;
    char *verb = oriel_format("reads it as %zu bytes", wait->block_bytes);
    report(name_of(oriel_runtime.job->pe, wait), oriel_runtime.job->pe, wait, verb);
    free(verb);
}
