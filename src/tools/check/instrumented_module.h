/* What the checker shares with liboriel_check, of which each instrumented executable or shared
 * library has a copy. Programs have these layouts built in. */
#ifndef ORIEL_TOOLS_CHECK_INSTRUMENTED_MODULE_H
#define ORIEL_TOOLS_CHECK_INSTRUMENTED_MODULE_H

#include "base/thread_hooks.h"
#include "platform/thread_pointer.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The state of four bytes of symmetric memory: see check/races/history.h. */
typedef uint32_t oriel_cell;

/* A cell is a state's number. If its last change was a load or a store by its own PE, the slot of
 * that thread or task is added, times ORIEL_SLOT_UNIT. The bit between the two stays clear. */
#define ORIEL_STATES (UINT32_C(1) << 25)
#define ORIEL_SLOT_UNIT (2 * ORIEL_STATES)

/* What each four bytes of a new heap block hold: see check/memory/unwritten.h. */
#define ORIEL_UNWRITTEN UINT32_C(0x7ba5d1c3)

static inline bool oriel_looks_unwritten(const void *address) {
    return __atomic_load_n((const uint32_t *)((uintptr_t)address & -sizeof(uint32_t)),
                           __ATOMIC_RELAXED) == ORIEL_UNWRITTEN;
}

/* These let a thread or a task skip checks that it has already passed. They change whenever it
 * synchronizes. */
struct oriel_cache_keys {
    _Alignas(64) uint64_t salt; /* of cached transitions */
    /* The first cell value that was made after the last synchronization. If cell - fresh <
     * ORIEL_STATES, this thread or task has accessed the cell since then. The value is held twice,
     * so that two cells can be tested at once. */
    uint64_t fresh;
};

struct oriel_memory_access {
    const void *address, *caller;
    const char *routine; /* NULL for a plain load or store */
    size_t bytes;
    bool writes, atomic;
    /* The checker fills in the rest. While the thread has this salt, the same instruction may
     * change the same cells from `before` to `after` unchecked. An access of eight bytes has two
     * cells. */
    uint64_t salt;
    oriel_cell before[2], after[2];
};

struct oriel_module {
    _Alignas(64) struct oriel_span segments[2]; /* empty while the checker is off */
    oriel_cell *cells[2];
#ifdef ORIEL_HAVE_THREAD_POINTER
    /* From the thread pointer to a pointer to the running actor's keys. */
    ptrdiff_t keys_offset;
#else
    const struct oriel_cache_keys *(*running_keys)(void);
#endif
    bool elsewhere;                      /* either of the next two, or a shared stack, is in use */
    bool only_linked;                    /* none of its code was compiled with --check */
    struct oriel_span buffers;           /* holds all private buffers of incomplete calls */
    struct oriel_span mates;             /* holds all that shmem_ptr can return */
    struct oriel_span shared_buffers[2]; /* private ones that threads may race on */
    void (*check)(struct oriel_memory_access *access);
    const struct oriel_thread_hooks *hooks;
};

#endif
