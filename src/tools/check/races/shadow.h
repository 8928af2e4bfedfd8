/* Checks accesses against the cells of a history, and records them there. All functions need its
 * lock. Checks stop at what looks like a race, which the accessor then judges. */
#ifndef ORIEL_TOOLS_CHECK_RACES_SHADOW_H
#define ORIEL_TOOLS_CHECK_RACES_SHADOW_H

#include "tools/check/races/order.h"

/* Conflicts to pass over. */
enum {
    ORIEL_PASS_OWN_WRITES = 1, /* between two writes by one PE */
    ORIEL_PASS_UNSEEN = 2,     /* that unseen synchronization may explain */
    ORIEL_PASS_ALL = 4,
};

struct oriel_suspect {
    struct oriel_operation operation;
    struct oriel_prelude prelude, accessors_prelude;
    oriel_record_id record; /* 0 if there is no suspect */
    size_t offset;          /* of a byte that both touch */
    bool completed;
    bool known;  /* the accessor's clock has reached its issue */
    bool unseen; /* synchronization that the checker does not follow may order the two */
};

struct oriel_shadow_access {
    struct oriel_operation operation;
    struct oriel_place place;
    size_t block_bytes, blocks, stride;
    unsigned passes;
    size_t done; /* the bytes that have been recorded; a second check goes on from there */
    oriel_record_id record;
    struct oriel_suspect suspect;
};

void oriel_shadow_check(struct oriel_view view, struct oriel_shadow_access *access);

/* The viewer has read one block with a wait, a test, a lock or a fetching atomic. For a wait or a
 * test, whose type must match that of atomics under way, the operation has a type. */
void oriel_shadow_observe(struct oriel_view view, struct oriel_shadow_access *access);

/* Copies out the latest writes to the word that its first cell remembers, newest first. */
size_t oriel_shadow_writes(const struct oriel_history *history, struct oriel_place place,
                           struct oriel_flag_write *writes, size_t room);

/* The stack of a plain read of that cell by the PE, since its milestone of that number. Or 0. */
oriel_stack_id oriel_shadow_find_read(const struct oriel_history *history, struct oriel_place place,
                                      int pe, uint32_t milestone);

#endif
