/* Boost.Context's stack switch, for C. */
#ifndef ORIEL_TASKS_FIBERS_BOOST_CONTEXT_H
#define ORIEL_TASKS_FIBERS_BOOST_CONTEXT_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

struct oriel_jump {
    void (*enter)(struct oriel_jump *jump); /* runs first on a new stack, and never returns */
    void *from;                             /* on arrival, the saved state of the side that left */
};

/* Returns the saved state of a new stack. */
void *oriel_boost_make(char *bottom, size_t size);

/* Resumes a saved state. Returns the jump that later resumes the caller. */
struct oriel_jump *oriel_boost_jump(void *to, struct oriel_jump *jump);

#ifdef __cplusplus
}
#endif

#endif
