/* Happens-before: this PE's vector clock, and the operations that it has yet to complete.
 *
 * A PE is one actor, whatever its threads do. That only adds order, so it invents no race. An
 * operation is before an access if the accessing PE's clock has reached a moment at which some PE
 * knew the operation to be complete: its issuer by a quiet, or another by seeing a later flag.
 * All of these functions need the history's lock. */
#ifndef ORIEL_CHECK_RACES_ORDER_H
#define ORIEL_CHECK_RACES_ORDER_H

#include "check/races/history.h"
#include "contexts/context.h"

struct oriel_operation {
    struct oriel_site site;
    const struct oriel_context *context; /* NULL for a load, a store or a local buffer */
    int target;
    oriel_type type;
    bool complete;    /* by the time its routine returns */
    bool obeys_fence; /* so whoever sees it arrive is ordered after all that came before */
    bool alone;       /* needs a record of its own */
};

void oriel_order_start(void);
void oriel_order_stop(void);

oriel_access_id oriel_order_issue(const struct oriel_operation *operation);

/* Whether the entry's operation is before one that this PE issues now. `later` is the new one's
 * record if the place is at its target, and otherwise NULL. */
bool oriel_order_before(const struct oriel_shadow_entry *entry,
                        const struct oriel_access_record *later);

/* Whether this PE's clock has reached the moment at which the operation was issued. */
bool oriel_order_knows_of(const struct oriel_access_record *record);

/* This PE has seen the entry's write. Returns whether that changed the entry. */
bool oriel_order_observe(struct oriel_shadow_entry *entry);

/* This PE has seen the operation arrive, and so has what was fenced before it. */
void oriel_order_arrived(const struct oriel_access_record *record);

void oriel_order_fence(const struct oriel_context *context);

/* Completes the context's operations on one PE, or with -1 on all. */
void oriel_order_quiet(const struct oriel_context *context, int pe);

/* A context of the team that has incomplete operations, or NULL. */
const struct oriel_context *oriel_order_busy_context(const struct oriel_team *team);

/* Counts a held lock, or with -1 its release. The history is not reset while any is held. */
void oriel_order_count_pending(int change);

/* Copies this PE's clock for others to join, and moves it on. */
void oriel_order_publish(oriel_time *copy);
void oriel_order_join(const oriel_time *other);

#endif
