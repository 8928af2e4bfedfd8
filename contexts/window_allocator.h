/* Decides which pooled window a context uses, after Ozog et al.'s allocator of transmit contexts.
 * Plain logic: it knows nothing of MPI, and its caller serializes the calls. */
#ifndef ORIEL_CONTEXTS_WINDOW_ALLOCATOR_H
#define ORIEL_CONTEXTS_WINDOW_ALLOCATOR_H

#include "base/settings.h"

enum oriel_window_state { ORIEL_WINDOW_FREE, ORIEL_WINDOW_SHARED, ORIEL_WINDOW_PRIVATE };

struct oriel_window_rules {
    int windows; /* 1 to ORIEL_MAX_WINDOWS */
    enum oriel_placement policy;
    int threshold; /* a free window is taken once each shared one has this many contexts */
    bool private_windows;
    uint64_t seed;
};

struct oriel_window_allocator {
    struct oriel_window_rules rules;
    struct oriel_window_use {
        enum oriel_window_state state;
        int contexts;
        uintptr_t thread; /* the thread that owns a private window */
        int *lender;      /* the team's reservation that it was drawn from, or NULL */
    } windows[ORIEL_MAX_WINDOWS];
    int free, reserved;
    int cursor;
    uint64_t random;
};

/* Window 0 starts as shared, with the default context on it. */
void oriel_windows_init(struct oriel_window_allocator *allocator, struct oriel_window_rules rules);

/* Sets aside up to `wanted` free windows for one team, and returns how many. */
int oriel_windows_reserve(struct oriel_window_allocator *allocator, int wanted);

/* Ends a reservation, once its team has no contexts. */
void oriel_windows_unreserve(struct oriel_window_allocator *allocator, int *reservation);

/* Places a context. `thread` is non-zero for a private one. `reservation` counts the windows still
 * set aside for its team; a window drawn from it serves that context, and its thread, alone. */
int oriel_windows_place(struct oriel_window_allocator *allocator, uintptr_t thread,
                        int *reservation);

/* A window that becomes free goes back to the reservation that it was drawn from, if any. */
void oriel_windows_release(struct oriel_window_allocator *allocator, int window);

#endif
