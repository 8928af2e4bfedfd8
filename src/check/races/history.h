/* What the host's PEs remember of past accesses, in shared memory under one lock.
 *
 * Each four bytes of symmetric memory have a cell, which names a state. A state is a list of
 * entries that never changes, so all the cells of a long transfer share one. An entry points to
 * the record of the operation that made it.
 *
 * Records and states live in rings. What falls out of a ring counts as ordered before all that
 * follows, so forgetting can hide a race but never invents one. */
#ifndef ORIEL_CHECK_RACES_HISTORY_H
#define ORIEL_CHECK_RACES_HISTORY_H

#include "base/segments.h"
#include "base/spin_lock.h"
#include "check/instrumented_module.h"

#include <stdatomic.h>

typedef uint64_t oriel_time;      /* on one PE's clock; 0 is never */
typedef uint64_t oriel_access_id; /* 0 is none */

/* Cells hold 0 at first. Poison marks memory that the program does not own. */
enum { ORIEL_POISON = 1, ORIEL_FIRST_STATE };

/* The PEs that have seen an operation arrive, each as an epoch: its number and its time. With more
 * than two, any PE that knows of the operation is taken to know that it has arrived. */
struct oriel_observers {
    uint64_t epochs[2];
};

/* One operation, or several from one line with no synchronization between them. */
struct oriel_access_record {
    oriel_time issued;
    oriel_time completed; /* 0 until the issuer knows */
    oriel_time fenced_at; /* the last fence on its context before it */
    struct oriel_observers observers;
    uintptr_t context;
    oriel_access_id previous;       /* the last incomplete one with this context and target */
    oriel_access_id behind_fence;   /* the last of those that a fence puts before it */
    oriel_access_id payload;        /* for a signal, its data */
    oriel_access_id earlier_signal; /* the signal whose entry this one's replaced */
    uint32_t site;
    int pe, target;
    uint16_t type; /* of an atomic */
    bool shared_domain;
    bool obeys_fence;
    oriel_time clock[]; /* the issuer's, at the time */
};

enum oriel_access_kind {
    ORIEL_ACCESS_READ,
    ORIEL_ACCESS_WRITE,
    ORIEL_ACCESS_ATOMIC_READ,
    ORIEL_ACCESS_ATOMIC_WRITE,
    ORIEL_ACCESS_LOCK_HOLD,
    ORIEL_ACCESS_LOCK_RELEASE,
};

struct oriel_shadow_entry {
    oriel_access_id record;
    struct oriel_observers observers; /* at this cell alone, since a record may cover many */
    uint8_t kind;
    uint8_t bytes;  /* a bit for each */
    bool at_target; /* not the operation's local buffer */
};

/* Ways in which PEs may synchronize unseen. */
enum { ORIEL_UNSEEN_SYNC = 1, ORIEL_UNSEEN_FLAGS = 2 };

struct oriel_history {
    _Alignas(64) struct oriel_spin_lock lock;
    int arrivals;         /* at the world barrier that is under way */
    int pes_with_pending; /* with incomplete operations or held locks */
    atomic_uint unseen;
    oriel_access_id record_base, first_record, next_record;
    oriel_cell state_base, first_state, next_state;
    uint32_t site_bytes;
    atomic_bool pointers_taken; /* some PE has a shmem_ptr to another */
};

/* NULL while races are not looked for. */
extern struct oriel_history *oriel_history;

/* Collective. Returns false if the host has no room. */
bool oriel_history_start(const struct oriel_call *call);

/* With `keep_mapped`, for instrumented threads that may still read cells, leaves blank pages. */
void oriel_history_stop(bool keep_mapped);

/* Nothing may wait while it holds the lock. All that follows needs it, oriel_cells excepted. */
void oriel_history_lock(void);
void oriel_history_unlock(void);
bool oriel_history_locked_here(void);

/* The cell that holds the place's first byte. */
oriel_cell *oriel_cells(int pe, struct oriel_place place);

/* Zeroed, except for its clock. */
struct oriel_access_record *oriel_history_add(oriel_access_id *id);

/* NULL if it is forgotten. */
struct oriel_access_record *oriel_history_find(oriel_access_id id);

static inline bool oriel_state_remembered(oriel_cell state) {
    return state >= oriel_history->first_state && state < oriel_history->next_state;
}

/* Copies out the entries whose records are remembered, and counts them. The array has room for
 * one more, and lasts until the next call. */
struct oriel_shadow_entry *oriel_state_read(oriel_cell state, size_t *count);
oriel_cell oriel_state_add(const struct oriel_shadow_entry *entries, size_t count);

/* Forgets everything, and starts the rings over so that they touch no new memory. */
void oriel_history_reset(void);

/* A call site in a form that any PE of the host can describe. */
uint32_t oriel_site_share(struct oriel_site site);
const char *oriel_shared_site_routine(uint32_t site);
char *oriel_shared_site_line(uint32_t site);

/* Whether they have one line, as the copies of a call in an unrolled loop do. Slow at first. */
bool oriel_shared_sites_alike(uint32_t a, uint32_t b);

#endif
