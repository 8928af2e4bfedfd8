/* What the checker shares with liboriel_check, of which each instrumented executable or shared
 * library has a copy. Programs have these layouts built in. */
#ifndef ORIEL_CHECK_INSTRUMENTED_MODULE_H
#define ORIEL_CHECK_INSTRUMENTED_MODULE_H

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

struct oriel_memory_access {
    const void *address, *caller;
    const char *routine; /* NULL for a plain load or store */
    size_t bytes;
    bool writes, atomic;
    /* The checker fills in the rest. While the module has this salt, the same instruction may
     * change the same cells from `before` to `after` unchecked. An access of eight bytes has two
     * cells. */
    uint64_t salt;
    oriel_cell before[2], after[2];
};

struct oriel_module {
    _Alignas(64) struct oriel_span segments[2]; /* empty while the checker is off */
    oriel_cell *cells[2];
    uint64_t salt; /* changes whenever the PE synchronizes, which invalidates cached transitions */
    oriel_cell fresh; /* a cell this high has been accessed since the PE last synchronized */
    bool elsewhere;   /* either of the next two is in use */
    struct oriel_span buffers; /* holds all private buffers of incomplete calls */
    struct oriel_span mates;   /* holds all that shmem_ptr can return */
    void (*check)(struct oriel_memory_access *access);
    oriel_cell *(*cells_of)(const void *address);
};

#endif
