/* Vector clocks. Each PE has some slots: the first counts its quiets, and each of the others
 * belongs to a thread or a task. Slot s of PE p has the index s * npes + p, so a clock is only as
 * long as the busiest PE makes it. */
#ifndef ORIEL_TOOLS_CHECK_RACES_CLOCK_H
#define ORIEL_TOOLS_CHECK_RACES_CLOCK_H

#include "tools/common/runtime.h"

#include <string.h>

typedef uint64_t oriel_time;  /* 0 is never */
typedef uint64_t oriel_epoch; /* a time and an index; 0 is none */

enum { ORIEL_INDEX_BITS = 13, ORIEL_LONGEST_CLOCK = 1 << ORIEL_INDEX_BITS };
enum { ORIEL_QUIET_SLOT, ORIEL_MAIN_SLOT, ORIEL_MOST_SLOTS = 64 };

/* Ways in which PEs may synchronize without the checker seeing it. */
enum { ORIEL_UNSEEN_SYNC = 1, ORIEL_UNSEEN_FLAGS = 2 };

struct oriel_clock {
    uint16_t length; /* later times are 0 */
    uint16_t own;    /* the index of its thread or task */
    bool published;  /* others may come to know its own time */
    uint8_t unseen;
    oriel_time times[];
};

static inline int oriel_slot_count(void) {
    int slots = ORIEL_LONGEST_CLOCK / oriel_runtime.job->npes;
    return slots < ORIEL_MOST_SLOTS ? slots : ORIEL_MOST_SLOTS;
}

static inline size_t oriel_clock_bytes(size_t length) {
    return sizeof(struct oriel_clock) + length * sizeof(oriel_time);
}

/* Room for any clock of this job. */
static inline size_t oriel_clock_capacity(void) {
    return oriel_clock_bytes((size_t)oriel_slot_count() * oriel_runtime.job->npes);
}

static inline void oriel_clock_copy(struct oriel_clock *to, const struct oriel_clock *from) {
    memcpy(to, from, oriel_clock_bytes(from->length));
}

static inline oriel_time oriel_clock_at(const struct oriel_clock *clock, size_t index) {
    return index < clock->length ? clock->times[index] : 0;
}

static inline void oriel_clock_extend(struct oriel_clock *clock, size_t length) {
    while (clock->length < length) clock->times[clock->length++] = 0;
}

static inline void oriel_clock_tick(struct oriel_clock *clock) {
    clock->times[clock->own]++;
    clock->published = false;
}

/* Returns whether the clock learned anything. */
static inline bool oriel_clock_join(struct oriel_clock *clock, const struct oriel_clock *other) {
    bool learned = false;
    oriel_clock_extend(clock, other->length);
    clock->unseen |= other->unseen;
    for (size_t i = 0; i < other->length; i++) {
        if (clock->times[i] >= other->times[i]) continue;
        clock->times[i] = other->times[i];
        learned = true;
    }
    return learned;
}

/* Joins, and advances the clock's own time if it has learned anything. Others who know that time
 * can then rely on what the actor knew at it. */
static inline void oriel_clock_acquire(struct oriel_clock *clock, const struct oriel_clock *other) {
    if (oriel_clock_join(clock, other)) oriel_clock_tick(clock);
}

static inline oriel_epoch oriel_clock_now(const struct oriel_clock *clock) {
    return clock->times[clock->own] << ORIEL_INDEX_BITS | clock->own;
}

static inline bool oriel_clock_knows(const struct oriel_clock *clock, oriel_epoch epoch) {
    return epoch && oriel_clock_at(clock, epoch % ORIEL_LONGEST_CLOCK) >= epoch >> ORIEL_INDEX_BITS;
}

#endif
