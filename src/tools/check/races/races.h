/* Race detection, by vector clocks and shadow memory. Each thread or task has a clock (actors.h),
 * and each PE's memory a history (history.h), which other hosts reach by queries (queries.h).
 *
 * Operations are recorded before they are performed and flags are observed afterwards, so whoever
 * sees a value also sees its record. Any thread may call these functions, which do nothing while
 * detection is off. They may wait for another host.
 *
 * Each file calls only those after it: races; collectives, mpi_sync; calls; local; buffers; judge;
 * pending, lost_messages, explain; advice; handover; private_cells; modules; actors; queries;
 * milestones; shadow; order, garbage; history. */
#ifndef ORIEL_TOOLS_CHECK_RACES_RACES_H
#define ORIEL_TOOLS_CHECK_RACES_RACES_H

#include "base/call.h"

/* Both are collective. */
void oriel_races_start(const struct oriel_call *call);
void oriel_races_stop(const struct oriel_call *call);

/* Notes the limits that this PE has met, for the summary. Stopping does so too. */
void oriel_races_note_gaps(void);

/* Around any call that is not collective. */
void oriel_races_before(const struct oriel_call *call);
void oriel_races_after(const struct oriel_call *call);

/* In a collective call each PE releases a clock of this size, and acquires the others'. */
size_t oriel_races_clock_bytes(void);
void oriel_races_release(const struct oriel_call *call, void *clock);

/* `clocks` holds one for each member of the group, `stride` bytes apart. `collected` counts the
 * elements that the members contribute to a collect. */
void oriel_races_acquire(const struct oriel_call *call, struct oriel_group *group,
                         const void *clocks, size_t stride, size_t collected);

/* After the barrier of a call that frees the block. */
void oriel_races_free(struct oriel_site site, struct oriel_place place, size_t bytes);

/* Marks heap memory that instrumented code must not touch, or clears the mark. */
void oriel_races_poison(size_t offset, size_t bytes, bool poisoned);

/* The program has registered a handler of active messages, or taken a pointer to another PE. */
void oriel_races_handler_registered(void);
void oriel_races_pointer_taken(void);

/* A handler acquires the clock that `pe` left before it sent the message or the reply. Afterwards
 * it leaves its own with `pe`, for the reply and for shmemx_am_quiet. */
void oriel_races_handler_begins(int pe);
void oriel_races_handler_ended(int pe);

#endif
