/* A query is anything that a thread or task asks of a history. If the history is on its own host,
 * it answers the query itself. Otherwise the query and the clock travel to that PE and back, so an
 * access is recorded there before its operation starts. */
#ifndef ORIEL_TOOLS_CHECK_RACES_QUERIES_H
#define ORIEL_TOOLS_CHECK_RACES_QUERIES_H

#include "tools/check/races/milestones.h"
#include "tools/check/races/shadow.h"

struct oriel_query {
    enum {
        ORIEL_QUERY_CHECK,         /* oriel_shadow_check */
        ORIEL_QUERY_OBSERVE,       /* oriel_shadow_observe */
        ORIEL_QUERY_QUIET,         /* oriel_order_quiet, with the access's operation */
        ORIEL_QUERY_IS_BEFORE,     /* oriel_order_record_before, with the access's record */
        ORIEL_QUERY_MARK_COMPLETE, /* oriel_order_mark_complete, with the same */
        ORIEL_QUERY_SEND,          /* leaves the clock in the mailbox for the operation's PE */
    } kind;
    bool answer;
    oriel_time quiets;
    struct oriel_shadow_access access;
};

void oriel_queries_start(void);
void oriel_queries_stop(const struct oriel_call *call);

/* Both may change the query and the clock. The second waits, so its caller must hold no lock. */
void oriel_query_answer(struct oriel_view view, struct oriel_query *query);
void oriel_query_remote(int pe, struct oriel_query *query, struct oriel_clock *clock);

/* For reports, from that PE: the name of one of its routines, its milestones up to a number, and
 * the place of one of its stacks, which this host then knows. The caller frees the texts. */
char *oriel_query_routine(int pe, uint16_t routine);
void oriel_query_approach(int pe, uint32_t milestone, struct oriel_approach *approach);
char *oriel_query_line(int pe, oriel_stack_id stack);

#endif
