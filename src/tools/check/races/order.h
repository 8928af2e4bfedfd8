/* Happens-before, within one history.
 *
 * An operation is before an access if the accessor's clock has reached both its issue and a moment
 * at which someone knew it to be complete: its PE by a quiet, or another by seeing a later flag.
 * All of these functions need the history's lock. */
#ifndef ORIEL_TOOLS_CHECK_RACES_ORDER_H
#define ORIEL_TOOLS_CHECK_RACES_ORDER_H

#include "tools/check/races/history.h"

/* A history, as one thread or task sees it. */
struct oriel_view {
    const struct oriel_history *history;
    struct oriel_clock *clock;
};

oriel_record_index oriel_order_issue(struct oriel_view view,
                                     const struct oriel_operation *operation);

/* Whether all of the operation is before what the viewer does next. */
bool oriel_order_record_before(struct oriel_view view, const struct oriel_access_record *record);

/* The same at one cell. `later` is the viewer's next operation, or NULL. */
bool oriel_order_before(struct oriel_view view, const struct oriel_shadow_entry *entry,
                        const struct oriel_operation *later);

/* Whether any actor knows the operation to be complete. Synchronization that the checker does not
 * see could then have told the others. */
bool oriel_order_is_over(const struct oriel_history *history,
                         const struct oriel_shadow_entry *entry);

/* The viewer has seen the entry's write. Returns whether that changed the entry. */
bool oriel_order_observe(struct oriel_view view, struct oriel_shadow_entry *entry);

/* The viewer has seen the operation arrive, and so has what was fenced before it. */
void oriel_order_arrived(struct oriel_view view, const struct oriel_access_record *record);

/* The viewer has learned elsewhere that the operation is complete. */
void oriel_order_mark_complete(struct oriel_view view, struct oriel_access_record *record);

/* Completes the operations that have the PE, context and target (or any, for -1) of `quiet`, and
 * that the viewer knows of. Returns false if others remain. */
bool oriel_order_quiet(struct oriel_view view, const struct oriel_operation *quiet,
                       oriel_time count);

#endif
