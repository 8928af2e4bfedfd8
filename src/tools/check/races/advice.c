#include "tools/check/races/advice.h"

#include "tools/check/memory/objects.h"
#include "tools/check/races/handover.h"
#include "tools/check/races/queries.h"
#include "tools/check/report/report.h"
#include "tools/common/symbols/lines.h"
#include "tools/common/symbols/source_text.h"

#include <regex.h>
#include <stdlib.h>

/* Each rule prints its advice and returns true, if the race has its shape. */
typedef bool rule(FILE *text, const struct oriel_race *race);

/* The same for a shape that is tried with the two sides in both roles. */
typedef bool rule_on_sides(FILE *text, const struct oriel_race *race,
                           const struct oriel_race_side *one, const struct oriel_race_side *other);

static bool either_way(rule_on_sides *shape, FILE *text, const struct oriel_race *race) {
    return shape(text, race, &race->first, &race->second) ||
           shape(text, race, &race->second, &race->first);
}

static bool are_threads(const struct oriel_race *race) {
    return race->first.operation.pe == race->second.operation.pe && !race->first_is_known;
}

/* A call that goes to the wrong PE or the wrong bytes races too, and ordering it would hide that.
 */
static bool follows_warning(FILE *text, const struct oriel_race *race,
                            const struct oriel_race_side *side,
                            const struct oriel_race_side *other) {
    (void)race, (void)other;
    return !side->operation.by_cpu && oriel_was_warned_of(side->operation.stack) &&
           oriel_advise(
               text, "The call at %s has had a warning, which may give the cause. Mend that first.",
               side->line);
}

static bool touches_lock(FILE *text, const struct oriel_race *race) {
    return (oriel_is_lock_use(&race->first.operation) ||
            oriel_is_lock_use(&race->second.operation)) &&
           oriel_advise(text, "Only the lock routines may touch a lock that is in use. Put a "
                              "barrier between its initialization and its first use.");
}

static bool mixes_atomics(FILE *text, const struct oriel_race *race) {
    const struct oriel_operation *first = &race->first.operation, *second = &race->second.operation;
    if (!oriel_is_atomic(first) || !oriel_is_atomic(second)) return false;
    if (first->by_cpu != second->by_cpu)
        return oriel_advise(text, "OpenSHMEM's atomics do not exclude those of C, C++ or OpenMP. "
                                  "Use OpenSHMEM's on both sides.");
    if (first->type != second->type)
        return oriel_advise(text, "Atomics exclude each other only if they have the same type.");
    return oriel_advise(text, "Their contexts descend from SHMEM_TEAM_WORLD and SHMEM_TEAM_SHARED, "
                              "which are different atomicity domains. Use contexts of one.");
}

static bool uses_unfinished_buffer(FILE *text, const struct oriel_race *race) {
    return !race->first_is_complete && !race->first.operation.at_target && !are_threads(race) &&
           oriel_advise(text, "The buffer of a non-blocking call is in use until a quiet on its "
                              "context.");
}

/* The lock that the side has taken last, unless it has cleared one since. */
static const struct oriel_place *lock_held_by(const struct oriel_race_side *side) {
    for (size_t i = 0; i < side->approach.count; i++) {
        const struct oriel_milestone *milestone = &side->approach.milestones[i];
        if (milestone->kind == ORIEL_TOOK_LOCK) return &milestone->place;
        if (milestone->kind == ORIEL_LEFT_LOCK) break;
    }
    return NULL;
}

static bool lacks_lock(FILE *text, const struct oriel_race *race,
                       const struct oriel_race_side *holder, const struct oriel_race_side *other) {
    const struct oriel_place *held = lock_held_by(holder), *others = lock_held_by(other);
    if (!held || holder->operation.pe == other->operation.pe || race->first_is_known ||
        oriel_initializes(race, other) ||
        (others && others->segment == held->segment && others->offset == held->offset))
        return false;
    char *name = oriel_object_name(*held);
    oriel_advise(text, "PE %d holds the lock %s, but PE %d %s.", holder->operation.pe, name,
                 other->operation.pe, others ? "holds another" : "does not");
    free(name);
    return oriel_advise(text, "To update the value, hold that one lock from before the read until "
                              "after the write. To read the final result, put a barrier first.");
}

/* Of the source line that lies `distance` lines after the program's innermost one. */
static bool line_matches(oriel_stack_id stack, int distance, const char *pattern) {
    struct oriel_frame frames[ORIEL_MOST_FRAMES];
    const struct oriel_frame *frame = oriel_own_frame(frames, oriel_stack_frames(stack, frames));
    char *line = frame ? oriel_source_text(frame->file, frame->line + distance) : NULL;
    regex_t expression;
    bool matches = false;
    if (line && !regcomp(&expression, pattern, REG_EXTENDED | REG_ICASE | REG_NOSUB)) {
        matches = !regexec(&expression, line, 0, NULL, 0);
        regfree(&expression);
    }
    free(line);
    return matches;
}

/* Only the source can tell: the loop may have ended at once, or the compiler may have moved the
 * load out of it. */
static bool decides_loop(oriel_stack_id stack) {
    return line_matches(stack, 0, "^[^/!#]*while[ (]") ||
           (line_matches(stack, -1, "^[ \t]*do[ \t{]*$") &&
            line_matches(stack, 1, "^[ \t}]*while[ (]")) ||
           (line_matches(stack, 0, "if.*[ )](break|exit)") &&
            line_matches(stack, -1, "for *\\( *; *; *\\)|while *\\((1|true)\\)|^ *do *$"));
}

/* Whether the program orders the two, perhaps with a lock made of atomics, and only fails to
 * complete the first. */
static bool only_lacks_quiet(const struct oriel_race *race) {
    const struct oriel_operation *first = &race->first.operation;
    return race->first_is_known && (first->pe != race->second.operation.pe ||
                                    oriel_own_history()->header->last_swap >= first->issued);
}

/* Whether the other side is part of an update too. */
static bool also_updates(const struct oriel_race_side *updater,
                         const struct oriel_race_side *other) {
    return other->prelude.read || other->operation.kind == ORIEL_ACCESS_ATOMIC_WRITE ||
           (oriel_is_read(&other->operation) &&
            oriel_same_line(other->operation.stack, updater->prelude.read));
}

static bool loses_update(FILE *text, const struct oriel_race *race,
                         const struct oriel_race_side *updater,
                         const struct oriel_race_side *other) {
    const struct oriel_operation *write = &updater->operation;
    if (!updater->prelude.read || lock_held_by(updater) || only_lacks_quiet(race)) return false;
    char *read_line = oriel_query_line(write->pe, updater->prelude.read);
    /* The second case is a test and then a set, as in a lock made of gets and puts. */
    bool is_sure =
        also_updates(updater, other) || (!write->by_cpu && decides_loop(updater->prelude.read));
    /* A get and a put of another PE's word are worth naming, whoever reads it meanwhile. */
    bool matches =
        is_sure || (!write->by_cpu && write->one_word && write->pe != other->operation.pe &&
                    oriel_is_read(&other->operation));
    if (matches && write->pe == other->operation.pe && !are_threads(race))
        oriel_advise(text,
                     "Both accesses are PE %d's: its write may still be under way when its next "
                     "update starts.",
                     write->pe);
    if (matches)
        oriel_advise(text,
                     "PE %d reads it at %s and writes it back at %s, so an update in between is "
                     "lost.",
                     write->pe, read_line, updater->line);
    free(read_line);
    if (!matches) return false;
    if (are_threads(race) && write->by_cpu && other->operation.by_cpu)
        return oriel_advise(text, "The two are different threads or tasks. Give the loop a "
                                  "reduction clause, or make the whole update atomic or critical.");
    oriel_advise(text, "Make each update one atomic, such as shmem_atomic_add or "
                       "shmem_atomic_compare_swap, also on the PE that owns the memory. Or hold a "
                       "lock from before the read until after the write.");
    if (!is_sure)
        oriel_advise(text,
                     "If PE %d wants the final result, it also needs a barrier before it reads.",
                     other->operation.pe);
    return true;
}

static bool threads_collide(FILE *text, const struct oriel_race *race) {
    if (!are_threads(race)) return false;
    oriel_advise(text, "They are in different threads or tasks, and nothing orders them.");
    if (oriel_is_read(&race->first.operation) != oriel_is_read(&race->second.operation) &&
        !(race->first.operation.by_cpu && race->second.operation.by_cpu))
        return oriel_advise(text, "Let one thread finish its access, with a quiet if that is a put "
                                  "or non-blocking, and make the other wait for that at a barrier "
                                  "of the threads or a join.");
    return oriel_advise(text, "If each thread needs a value of its own, give each its own copy. If "
                              "one needs the other's result, make it wait at a barrier of the "
                              "threads or a join.");
}

static bool could_be_flag(const struct oriel_race_side *side) {
    return side->operation.one_word && !strstr(side->routine, "double") &&
           !strstr(side->routine, "float") && !strstr(side->routine, "real");
}

static bool spins_on_flag(FILE *text, const struct oriel_race *race,
                          const struct oriel_race_side *reader,
                          const struct oriel_race_side *writer) {
    const struct oriel_operation *read = &reader->operation;
    if (read->kind != ORIEL_ACCESS_READ || read->pe == writer->operation.pe ||
        !could_be_flag(reader) || !could_be_flag(writer) || !decides_loop(read->stack))
        return false;
    if (read->pe == race->owner)
        return oriel_advise(
            text,
            "PE %d polls it with plain reads, which do not synchronize, even if the "
            "variable is volatile. Wait with shmem_wait_until, or poll with "
            "shmem_test.",
            read->pe);
    return oriel_advise(text,
                        "PE %d polls it with plain reads, which do not synchronize. Poll with "
                        "shmem_atomic_fetch, and write it with an atomic.",
                        read->pe);
}

/* One thread's two operations. */
static bool overtakes_own(FILE *text, const struct oriel_race *race) {
    const struct oriel_operation *first = &race->first.operation, *second = &race->second.operation;
    if (first->pe != second->pe) return false;
    if (!first->obeys_fence || !second->obeys_fence || !second->at_target)
        return oriel_advise(text, "The first may still be under way. Complete it with a quiet on "
                                  "its context; a fence is not enough.");
    if (first->context != second->context)
        return oriel_advise(text, "A fence does not order different contexts. Quiet the first "
                                  "one's context.");
    if (!oriel_same_line(first->stack, second->stack))
        return oriel_advise(text, "They may arrive in either order. Put a fence between them.");
    return oriel_advise(text, "This line writes the same place again, before anyone can be sure to "
                              "have read it. Give each value its own element, or wait at a barrier "
                              "until it has been read. A fence is enough only if nobody needs the "
                              "earlier values.");
}

static bool follows_sync(const struct oriel_race_side *side) {
    if (!side->approach.count) return false;
    char *routine = oriel_query_routine(side->operation.pe, side->approach.milestones[0].routine);
    bool is_sync = strstr(routine, "_sync");
    free(routine);
    return is_sync;
}

static bool lacks_completion(FILE *text, const struct oriel_race *race) {
    if (!race->first_is_known) return false;
    if (strstr(race->first.routine, "_ctx_"))
        oriel_advise(text, "shmem_quiet, shmem_fence and the barriers act only on the default "
                           "context. Any other needs shmem_ctx_quiet or shmem_ctx_fence.");
    else if (follows_sync(&race->second))
        oriel_advise(text,
                     "Unlike a barrier, a sync only waits for the PEs, and completes no put.");
    return oriel_advise(text, "The PEs synchronize, but the first access need not be complete by "
                              "then. Quiet its context before that, or fence it before a flag that "
                              "goes to the same PE.");
}

static bool stores_late(FILE *text, const struct oriel_race *race,
                        const struct oriel_race_side *storer, const struct oriel_race_side *other) {
    return storer->operation.by_cpu && storer->operation.pe == race->owner &&
           storer->operation.kind == ORIEL_ACCESS_WRITE && !oriel_is_read(&other->operation) &&
           oriel_advise(text,
                        "Nothing orders them, so PE %d's own write can wipe out PE %d's. If it "
                        "initializes or resets the memory, put a barrier between it and the other "
                        "PEs' writes.",
                        race->owner, other->operation.pe);
}

/* A race at a read is reported before the write that may follow it is seen. */
static bool may_be_update(const struct oriel_race_side *reader,
                          const struct oriel_race_side *writer) {
    if (!reader->operation.one_word) return false;
    if (!reader->operation.by_cpu) return writer->prelude.read;
    return oriel_is_atomic(&writer->operation) &&
           line_matches(reader->operation.stack, 0,
                        "\\+\\+ *;|-- *;|[-+|&]=|= *[^ ]+ *[-+] *[0-9]");
}

static bool reads_unordered(FILE *text, const struct oriel_race *race,
                            const struct oriel_race_side *reader,
                            const struct oriel_race_side *writer) {
    (void)race;
    int pe = reader->operation.pe;
    if (!oriel_is_read(&reader->operation)) return false;
    if (oriel_is_atomic(&writer->operation))
        oriel_advise(text,
                     "An atomic excludes only other atomics, and PE %d may read before the update "
                     "or after it. To read the final value, put a barrier between the updates and "
                     "the read.",
                     pe);
    else
        oriel_advise(text,
                     "Nothing orders them, so PE %d may get the old value or the new one. Put a "
                     "barrier after the one that must come first; a quiet makes no other PE wait.",
                     pe);
    if (may_be_update(reader, writer))
        oriel_advise(text,
                     "But if PE %d reads it to update it, make each update one atomic, also on the "
                     "PE that owns the memory.",
                     pe);
    return true;
}

static bool writes_unordered(FILE *text, const struct oriel_race *race) {
    if (!oriel_same_line(race->first.operation.stack, race->second.operation.stack))
        return oriel_advise(text, "Nothing orders them, so either value may be lost.");
    return oriel_advise(text, "Nothing orders them, and one PE's value replaces the other's. Give "
                              "each PE its own element, or combine the values with an atomic or a "
                              "reduction.");
}

/* From the most specific shape to the least. */
static const struct {
    rule *on_race;
    rule_on_sides *on_sides;
} rules[] = {
    {touches_lock, NULL},
    {mixes_atomics, NULL},
    {uses_unfinished_buffer, NULL},
    {NULL, follows_warning},
    {NULL, oriel_clears_flag_late},
    {NULL, lacks_lock},
    {NULL, loses_update},
    {threads_collide, NULL},
    {NULL, spins_on_flag},
    {NULL, oriel_hands_over_wrongly},
    {overtakes_own, NULL},
    {lacks_completion, NULL},
    {NULL, stores_late},
    {NULL, reads_unordered},
    {writes_unordered, NULL},
};

void oriel_advise_on_race(FILE *text, const struct oriel_race *race) {
    for (size_t i = 0; i < sizeof rules / sizeof *rules; i++)
        if (rules[i].on_race ? rules[i].on_race(text, race)
                             : either_way(rules[i].on_sides, text, race))
            return;
}
