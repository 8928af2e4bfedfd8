/* The standard's rules on which threads may call what. */
#ifndef ORIEL_TOOLS_CHECK_MISUSE_THREADS_H
#define ORIEL_TOOLS_CHECK_MISUSE_THREADS_H

#include "base/call.h"
#include "base/list.h"

/* A call under way that must have the library, or its context, to itself. */
struct oriel_exclusive_use {
    struct oriel_link link;
    const void *resource; /* NULL if the call may overlap others */
    struct oriel_site site;
};

/* On the thread that initializes the library. */
void oriel_threads_start(struct oriel_site site);

/* Around every call. Entering fills in `use`. */
void oriel_threads_enter(const struct oriel_call *call, struct oriel_exclusive_use *use);
void oriel_threads_leave(struct oriel_exclusive_use *use);

#endif
