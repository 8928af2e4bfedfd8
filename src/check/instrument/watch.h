/* What the checker shares with liboriel_check, of which each instrumented module has a copy. */
#ifndef ORIEL_CHECK_INSTRUMENT_WATCH_H
#define ORIEL_CHECK_INSTRUMENT_WATCH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The state of four bytes of symmetric memory: see check/races/history.h. */
typedef uint32_t oriel_cell;

/* Set in a cell whose last change was a load or a store by its owner. */
#define ORIEL_BY_OWNER (UINT32_C(1) << 31)

struct oriel_span {
    uintptr_t start;
    size_t bytes;
};

struct oriel_access_note {
    const void *address, *caller;
    const char *routine; /* NULL for a plain load or store */
    size_t bytes;
    bool writes, atomic;
    /* The answer: while the watch has this salt, the same instruction may change the same cells
     * from `before` to `after` without asking. An access of eight bytes has two cells. */
    uint64_t salt;
    oriel_cell before[2], after[2];
};

struct oriel_watch {
    _Alignas(64) struct oriel_span segments[2]; /* empty while the checker is off */
    oriel_cell *cells[2];
    uint64_t salt;
    oriel_cell fresh; /* a cell this high has been accessed since the PE last synchronized */
    bool elsewhere;   /* either of the next two is in use */
    struct oriel_span buffers; /* holds all private buffers of incomplete calls */
    struct oriel_span mates;   /* holds all that shmem_ptr can return */
    void (*notice)(struct oriel_access_note *note);
    oriel_cell *(*cells_of)(const void *address);
};

/* The rest is the checker's side. */
void oriel_watch_enrol(struct oriel_watch *watch, bool present);
bool oriel_watches_exist(void);
void oriel_watches_expire(void);
void oriel_watches_cover_buffers(const void *start, size_t bytes);

#endif
