#include "tools/check/races/explain.h"

#include "tools/check/memory/objects.h"
#include "tools/check/races/queries.h"
#include "tools/check/report/report.h"
#include "tools/common/runtime.h"
#include "tools/common/symbols/lines.h"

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

static bool is_atomic(const struct oriel_operation *operation) {
    return operation->kind == ORIEL_ACCESS_ATOMIC_READ ||
           operation->kind == ORIEL_ACCESS_ATOMIC_WRITE;
}

static void describe(FILE *text, const struct oriel_operation *operation, const char *verb) {
    char routine[ORIEL_ROUTINE_BYTES];
    oriel_query_site(operation, routine);
    bool plain = !strcmp(routine, oriel_load_name) || !strcmp(routine, oriel_store_name);
    char *line = oriel_stack_line(operation->stack);
    fprintf(text, "\n    PE %d %s %s %s at %s", operation->pe, verb, plain ? "with a" : "in",
            routine, line);
    free(line);
}

static const char *advice(const struct oriel_suspect *earlier,
                          const struct oriel_operation *second) {
    const struct oriel_operation *first = &earlier->operation;
    if (first->kind >= ORIEL_ACCESS_LOCK_HOLD || second->kind >= ORIEL_ACCESS_LOCK_HOLD)
        return "Only the lock routines may touch a lock that is in use. Put a barrier between "
               "its initialization and its first use.";
    if (is_atomic(first) && is_atomic(second) && first->by_cpu != second->by_cpu)
        return "OpenSHMEM's atomics do not exclude those of C, C++ or OpenMP.";
    if (is_atomic(first) && is_atomic(second))
        return first->type != second->type
                   ? "Atomics exclude each other only if they have the same type."
                   : "Their contexts descend from SHMEM_TEAM_WORLD and SHMEM_TEAM_SHARED, which "
                     "are different atomicity domains. Use contexts of one.";
    if (first->pe == second->pe && !earlier->known)
        return "They are in different threads or tasks, and nothing orders them. Complete one, "
               "then synchronize the threads before the other.";
    if (!earlier->completed && !first->at_target)
        return "The buffer of a non-blocking call is in use until a quiet on its context.";
    if (first->pe == second->pe && first->obeys_fence && second->obeys_fence && second->at_target)
        return first->context == second->context
                   ? "They may arrive in either order. Put a fence between them."
                   : "A fence does not order different contexts. Quiet the first one's context.";
    if (first->pe == second->pe)
        return "The first may still be under way. Complete it with a quiet on its context; a "
               "fence is not enough.";
    if (earlier->known)
        return "The PEs synchronize, but the first access need not be complete by then. Quiet "
               "its context before that, or fence it before a flag that goes to the same PE.";
    if (is_atomic(first) || is_atomic(second))
        return "An atomic excludes only other atomics. Make both atomic, or complete one and "
               "synchronize before the other.";
    return "Nothing orders them. Complete one, then synchronize with a barrier, a lock or a flag "
           "before the other.";
}

static struct oriel_finding finding_of(const struct oriel_operation *earlier,
                                       const struct oriel_operation *later) {
    return (struct oriel_finding){
        ORIEL_FINDING_RACE,
        oriel_own_history()->header->routines[later->routine],
        {{.pe = earlier->pe, .stack = earlier->stack}, {.pe = later->pe, .stack = later->stack}}};
}

/* Frees `object`. */
static void report(char *object, const struct oriel_operation *earlier,
                   const struct oriel_operation *later, const char *later_verb, const char *cure) {
    struct oriel_finding finding = finding_of(earlier, later);
    struct oriel_report message;
    FILE *text = oriel_report_begin(&message);
    fprintf(text, "race on %s", object);
    free(object);
    describe(text, earlier, verbs[earlier->kind]);
    describe(text, later, later_verb);
    fprintf(text, "\n    %s", cure);
    oriel_report_finish(&message, &finding);
}

static bool is_new(const struct oriel_operation *earlier, const struct oriel_operation *later) {
    struct oriel_finding finding = finding_of(earlier, later);
    return !oriel_already_reported(&finding);
}

static char *name_of(int pe, const struct oriel_shadow_access *access) {
    struct oriel_place place = {access->place.segment, access->suspect.offset};
    if (place.segment == ORIEL_SHARED_STACK)
        return oriel_format("a private buffer on the stack of the first thread");
    char *object = oriel_object_name(place), *name = oriel_format("PE %d's copy of %s", pe, object);
    free(object);
    return name;
}

void oriel_explain_race(int pe, const struct oriel_shadow_access *access) {
    const struct oriel_operation *earlier = &access->suspect.operation, *later = &access->operation;
    if (is_new(earlier, later))
        report(name_of(pe, access), earlier, later, verbs[later->kind],
               advice(&access->suspect, later));
}

void oriel_explain_buffer_race(const void *address, const struct oriel_suspect *earlier,
                               const struct oriel_operation *later) {
    if (is_new(&earlier->operation, later))
        report(oriel_format("the private buffer at %p", address), &earlier->operation, later,
               verbs[later->kind], advice(earlier, later));
}

void oriel_explain_wait_type(const struct oriel_shadow_access *wait) {
    if (!is_new(&wait->suspect.operation, &wait->operation)) return;
    char *verb = oriel_format("reads it as %zu bytes", wait->block_bytes);
    report(name_of(oriel_runtime.job->pe, wait), &wait->suspect.operation, &wait->operation, verb,
           "A wait or a test excludes only atomics of its own type.");
    free(verb);
}
