#include "tools/check/races/judge.h"

#include "tools/check/races/actors.h"
#include "tools/check/races/explain.h"
#include "tools/check/races/pending.h"
#include "tools/check/report/unchecked.h"
#include "tools/common/runtime.h"
#include "tools/common/symbols/lines.h"

static atomic_bool passes_unseen;

bool oriel_source_is_free(const struct oriel_operation *source) {
    if (!source->arrival) return false;
    struct oriel_query query = {ORIEL_QUERY_IS_BEFORE, .access.record = source->arrival};
    oriel_actor_ask(source->target, &query);
    return query.answer;
}

static bool is_repeat(const struct oriel_shadow_access *access) {
    const struct oriel_operation *old = &access->suspect.operation, *fresh = &access->operation;
    return old->kind == ORIEL_ACCESS_WRITE && fresh->kind == ORIEL_ACCESS_WRITE &&
           old->pe == fresh->pe && oriel_same_line(old->stack, fresh->stack);
}

static void note_unseen(void) {
    oriel_unchecked("accesses that race unless they are ordered in a way that the checker does not "
                    "follow",
                    NULL);
    passes_unseen = true;
}

static bool judge(int pe, struct oriel_shadow_access *access, bool stops_at_repeat) {
    /* An initializer would first clear all of it, on every access. */
    struct oriel_query query;
    query.kind = ORIEL_QUERY_CHECK;
    query.answer = false;
    query.quiets = 0;
    query.access = *access;
    const struct oriel_suspect *suspect = &query.access.suspect;
    for (oriel_record_id freed = 0;;) {
        if (passes_unseen) query.access.passes |= ORIEL_PASS_UNSEEN;
        query.access.suspect.record = 0;
        oriel_actor_ask(pe, &query);
        if (!suspect->record) break;
        if (suspect->record != freed && oriel_source_is_free(&suspect->operation)) {
            freed = suspect->record;
            oriel_actor_ask(
                pe, &(struct oriel_query){ORIEL_QUERY_MARK_COMPLETE, .access.record = freed});
        } else if (stops_at_repeat && is_repeat(&query.access)) {
            break;
        } else if (suspect->unseen) {
            note_unseen();
        } else {
            oriel_explain_race(pe, &query.access);
            query.access.passes = ORIEL_PASS_ALL;
        }
    }
    *access = query.access;
    if (!access->operation.complete) oriel_pending_expect(&access->operation, pe);
    return !suspect->record;
}

void oriel_judge_access(int pe, struct oriel_shadow_access *access) { judge(pe, access, false); }

bool oriel_judge_until_repeat(int pe, struct oriel_shadow_access *access) {
    return judge(pe, access, true);
}

void oriel_judge_observe(int pe, struct oriel_place place, size_t bytes,
                         const struct oriel_site *waiter) {
    if (oriel_tool_is_constant(place)) return;
    struct oriel_query query = {ORIEL_QUERY_OBSERVE,
                                .access = {.operation.type = waiter ? bytes : 0,
                                           .place = place,
                                           .block_bytes = bytes,
                                           .passes = ORIEL_PASS_UNSEEN}};
    oriel_actor_ask(pe, &query);
    if (!waiter || !query.access.suspect.record) return;
    query.access.operation = oriel_operation_at(*waiter, NULL, pe, ORIEL_ACCESS_ATOMIC_READ);
    oriel_explain_wait_type(&query.access);
}
