#include "check/races/explain.h"

#include "check/lines.h"
#include "check/objects.h"
#include "check/races/order.h"
#include "check/report.h"

const char oriel_load_name[] = "load", oriel_store_name[] = "store";

static const char *const verbs[] = {
    [ORIEL_ACCESS_READ] = "reads it",
    [ORIEL_ACCESS_WRITE] = "writes it",
    [ORIEL_ACCESS_ATOMIC_READ] = "reads it atomically",
    [ORIEL_ACCESS_ATOMIC_WRITE] = "updates it atomically",
    [ORIEL_ACCESS_LOCK_HOLD] = "holds it as a lock",
    [ORIEL_ACCESS_LOCK_RELEASE] = "uses it as a lock",
};

static bool is_atomic(const struct oriel_shadow_entry *entry) {
    return entry->kind == ORIEL_ACCESS_ATOMIC_READ || entry->kind == ORIEL_ACCESS_ATOMIC_WRITE;
}

static void describe(FILE *text, const struct oriel_shadow_entry *entry) {
    const struct oriel_access_record *record = oriel_history_find(entry->record);
    const char *routine = oriel_shared_site_routine(record->site);
    bool plain = !strcmp(routine, oriel_load_name) || !strcmp(routine, oriel_store_name);
    fprintf(text, "\n    PE %d %s %s %s at %s", record->pe, verbs[entry->kind],
            plain ? "with a" : "in", routine, oriel_shared_site_line(record->site));
}

static const char *advice(const struct oriel_shadow_entry *earlier,
                          const struct oriel_shadow_entry *later) {
    const struct oriel_access_record *first = oriel_history_find(earlier->record);
    const struct oriel_access_record *second = oriel_history_find(later->record);
    if (earlier->kind >= ORIEL_ACCESS_LOCK_HOLD || later->kind >= ORIEL_ACCESS_LOCK_HOLD)
        return "Only the lock routines may touch a lock that is in use. Put a barrier between "
               "its initialization and its first use.";
    if (is_atomic(earlier) && is_atomic(later))
        return first->type != second->type
                   ? "Atomics exclude each other only if they have the same type."
                   : "Their contexts descend from SHMEM_TEAM_WORLD and SHMEM_TEAM_SHARED, which "
                     "are different atomicity domains. Use contexts of one.";
    if (!first->completed && !earlier->at_target)
        return "The buffer of a non-blocking call is in use until a quiet on its context.";
    if (first->pe == second->pe && first->obeys_fence && second->obeys_fence && later->at_target)
        return first->context == second->context
                   ? "They may arrive in either order. Put a fence between them."
                   : "A fence does not order different contexts. Quiet the first one's context.";
    if (first->pe == second->pe)
        return "The first may still be under way. Complete it with a quiet on its context; a "
               "fence is not enough.";
    if (oriel_order_knows_of(first))
        return "The PEs synchronize, but the first access need not be complete by then. Quiet "
               "its context before that, or fence it before a flag that goes to the same PE.";
    if (is_atomic(earlier) || is_atomic(later))
        return "An atomic excludes only other atomics. Make both atomic, or complete one and "
               "synchronize before the other.";
    return "Nothing orders them. Complete one, then synchronize with a barrier, a lock or a flag "
           "before the other.";
}

static _Noreturn void finish(struct oriel_report *report, const struct oriel_shadow_entry *earlier,
                             const struct oriel_shadow_entry *later) {
    describe(report->text, earlier);
    describe(report->text, later);
    fprintf(report->text, "\n    %s", advice(earlier, later));
    oriel_report_end(report, oriel_shared_site_routine(oriel_history_find(later->record)->site));
}

void oriel_explain_race(int pe, struct oriel_place place, const struct oriel_shadow_entry *earlier,
                        const struct oriel_shadow_entry *later) {
    struct oriel_report report;
    fprintf(oriel_report_begin(&report), "race on PE %d's copy of %s", pe,
            oriel_object_name(place));
    finish(&report, earlier, later);
}

void oriel_explain_buffer_race(const void *address, const struct oriel_shadow_entry *earlier,
                               const struct oriel_shadow_entry *later) {
    struct oriel_report report;
    fprintf(oriel_report_begin(&report), "race on the private buffer at %p", address);
    finish(&report, earlier, later);
}

void oriel_explain_wait_type(int pe, struct oriel_place place,
                             const struct oriel_shadow_entry *atomic, struct oriel_site waiter,
                             size_t bytes) {
    struct oriel_report report;
    FILE *text = oriel_report_begin(&report);
    fprintf(text, "race on PE %d's copy of %s", pe, oriel_object_name(place));
    describe(text, atomic);
    fprintf(text, "\n    PE %d reads it as %zu bytes in %s at %s", pe, bytes, waiter.routine,
            oriel_line_of(waiter.caller));
    fputs("\n    A wait or a test excludes only atomics of its own type.", text);
    oriel_report_end(&report, waiter.routine);
}
