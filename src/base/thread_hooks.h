/* How the task library and instrumented code tell the race detector of threads and tasks, which it
 * calls actors. */
#ifndef ORIEL_BASE_THREAD_HOOKS_H
#define ORIEL_BASE_THREAD_HOOKS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct oriel_span {
    uintptr_t start;
    size_t bytes;
};

struct oriel_actor;
struct oriel_fork;

/* How threads and tasks start, end and synchronize. They may be called while the checker is off. */
struct oriel_thread_hooks {
    /* What the caller has done so far, for any number of actors to begin from. */
    struct oriel_fork *(*fork)(void);
    void (*drop_fork)(struct oriel_fork *fork);
    /* This thread runs a new actor. Returns the one that it ran before, for `end`. */
    struct oriel_actor *(*begin)(const struct oriel_fork *fork);
    void (*end)(struct oriel_actor *resumed);
    struct oriel_actor *(*switch_to)(struct oriel_actor *resumed);
    /* What came before a release of the object is before what follows an acquire. */
    void (*release)(const volatile void *object);
    void (*acquire)(const volatile void *object);
    /* Other threads may use the caller's stack above `frame`; none for NULL. Returns the last. */
    const void *(*share_stack)(const void *frame);
    void (*before_atomic)(const void *caller, const volatile void *address, size_t bytes,
                          bool writes);
    void (*after_atomic)(const volatile void *address, size_t bytes);
    /* The cells of any address that has some, or NULL, ready for a transition with that salt. */
    uint32_t *(*prepare_cells)(const void *address, uint64_t *salt);
    struct oriel_span shared_stack;
};

#endif
