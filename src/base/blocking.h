/* The rules for when a PE makes no headway. The runtime uses them to end a job that waits for a PE
 * that has exited, and the checker to find any deadlock. They keep no state. */
#ifndef ORIEL_BASE_BLOCKING_H
#define ORIEL_BASE_BLOCKING_H

#include "base/wait.h"

enum oriel_awaited {
    ORIEL_AWAITS_NETWORK, /* the wait ends by itself, however long that takes */
    ORIEL_AWAITS_MEMBERS, /* it ends by itself once all members have made the call */
    ORIEL_AWAITS_PROGRAM, /* only something that some PE's program does can end it */
};

enum oriel_awaited oriel_awaited_by(const struct oriel_call *call);

/* Since when nothing has happened that might end the wait, or 0 if it has only just begun. */
uint64_t oriel_stalled_since(const struct oriel_job *job, const struct oriel_wait *wait);

struct oriel_polled_word {
    bool exists; /* a fence, for example, looks at none */
    struct oriel_place place;
    int pe;
};

static inline bool oriel_same_polled_word(struct oriel_polled_word a, struct oriel_polled_word b) {
    return a.exists && b.exists && a.pe == b.pe && a.place.segment == b.place.segment &&
           a.place.offset == b.place.offset;
}

/* For a call that is over: whether it has only looked and changed nothing, and where it looked. */
bool oriel_is_poll(const struct oriel_job *job, const struct oriel_call *call,
                   struct oriel_polled_word *word);

#endif
