#include "contexts/window_allocator.h"

#include "base/hash.h"

#include <stddef.h>

void oriel_windows_init(struct oriel_window_allocator *allocator, struct oriel_window_rules rules) {
    *allocator = (struct oriel_window_allocator){
        .rules = rules,
        .windows[0] = {.state = ORIEL_WINDOW_SHARED, .contexts = 1},
        .free = rules.windows - 1,
        .random = rules.seed,
    };
}

int oriel_windows_reserve(struct oriel_window_allocator *allocator, int wanted) {
    int available = allocator->free - allocator->reserved;
    int granted = wanted < available ? wanted : available;
    allocator->reserved += granted;
    return granted;
}

void oriel_windows_unreserve(struct oriel_window_allocator *allocator, int *reservation) {
    allocator->reserved -= *reservation;
    *reservation = 0;
    /* A private window outlives the team if its thread has other teams' contexts on it. */
    for (int i = 0; i < allocator->rules.windows; i++)
        if (allocator->windows[i].lender == reservation) allocator->windows[i].lender = NULL;
}

static int private_window_of(const struct oriel_window_allocator *allocator, uintptr_t thread) {
    for (int i = 0; i < allocator->rules.windows; i++)
        if (allocator->windows[i].state == ORIEL_WINDOW_PRIVATE &&
            allocator->windows[i].thread == thread)
            return i;
    return -1;
}

static int take_free(struct oriel_window_allocator *allocator, uintptr_t thread, int *lender) {
    int window = 0;
    while (allocator->windows[window].state != ORIEL_WINDOW_FREE) window++;
    allocator->windows[window] = (struct oriel_window_use){
        .state = thread ? ORIEL_WINDOW_PRIVATE : ORIEL_WINDOW_SHARED,
        .thread = thread,
        .lender = lender,
    };
    allocator->free--;
    return window;
}

/* Chooses among the shared windows with fewer than `limit` contexts; -1 if there is none. */
static int choose_shared(struct oriel_window_allocator *allocator, int limit) {
    int chosen = -1, candidates = 0;
    enum oriel_placement policy = allocator->rules.policy;
    int first = policy == ORIEL_PLACE_ROUND_ROBIN ? allocator->cursor : 0;
    for (int i = 0; i < allocator->rules.windows; i++) {
        int window = (first + i) % allocator->rules.windows;
        const struct oriel_window_use *use = &allocator->windows[window];
        if (use->state != ORIEL_WINDOW_SHARED || use->lender || use->contexts >= limit) continue;
        candidates++;
        if (chosen < 0 ||
            (policy == ORIEL_PLACE_RANDOM &&
             oriel_random(&allocator->random) % (uint64_t)candidates == 0) ||
            (policy == ORIEL_PLACE_LEAST_USED &&
             use->contexts < allocator->windows[chosen].contexts))
            chosen = window;
    }
    if (chosen >= 0) allocator->cursor = chosen + 1;
    return chosen;
}

static int choose(struct oriel_window_allocator *allocator, uintptr_t thread, int *reservation) {
    int window = thread ? private_window_of(allocator, thread) : -1;
    if (window >= 0) return window;
    if (*reservation > 0) {
        --*reservation;
        allocator->reserved--;
        return take_free(allocator, thread, reservation);
    }
    if (allocator->free == allocator->reserved) return choose_shared(allocator, INT32_MAX);
    if (!thread) window = choose_shared(allocator, allocator->rules.threshold);
    return window >= 0 ? window : take_free(allocator, thread, NULL);
}

int oriel_windows_place(struct oriel_window_allocator *allocator, uintptr_t thread,
                        int *reservation) {
    int window = choose(allocator, allocator->rules.private_windows ? thread : 0, reservation);
    allocator->windows[window].contexts++;
    return window;
}

void oriel_windows_release(struct oriel_window_allocator *allocator, int window) {
    struct oriel_window_use *use = &allocator->windows[window];
    if (--use->contexts > 0) return;
    if (use->lender) {
        ++*use->lender;
        allocator->reserved++;
    }
    *use = (struct oriel_window_use){.state = ORIEL_WINDOW_FREE};
    allocator->free++;
}
